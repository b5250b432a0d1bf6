struct Pair { long first, second, third; };
struct Guard { ~Guard(); };
int risky(const char *, int);
int pick(Pair pair, int *out, int n) {
  Guard guard;
  int sum = 0;
  for (int i = 0; i < n; i++) {
    switch (out[i]) {
    case 1: sum += risky("%d; !0 #1", i); break;
    case 7: sum -= pair.second; break;
    default: out[i] = sum * n;
    }
  }
  return sum;
}
long twice(Pair *pair, int n) { return pair->first - pair->third * n; }
