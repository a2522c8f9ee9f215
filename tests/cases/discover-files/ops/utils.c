int round_up(int n, int step) { return (n + step - 1) / step * step; }
