"""What is known of particular compilers and their passes, where a log cannot show it. No other package names one."""
