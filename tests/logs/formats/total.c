static int square(int x) { return x * x; }
extern void report(const char *, int);
int total(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += square(values[i]);
  for (int i = 0; i < count; i++) {}
  switch (sum) { case 1: report("{ one", 1); break; case 7: return 3; }
  return sum;
}
