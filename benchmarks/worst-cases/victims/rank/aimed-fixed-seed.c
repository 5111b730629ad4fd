// Quickselect whose random pivots are the same in every run.
#include <stdio.h>
#include <stdlib.h>
int a[200000], n, k;
int main(void) {
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%d", a + i);
  scanf("%d", &k);
  for (int l = 0, r = n - 1; l < r;) {
    int i = l, j = r, pivot = a[l + rand() % (r - l + 1)];
    while (i <= j) {
      while (a[i] < pivot) i++;
      while (pivot < a[j]) j--;
      if (i > j) break;
      int held = a[i];
      a[i++] = a[j], a[j--] = held;
    }
    if (k <= j) r = j;
    else if (k >= i) l = i;
    else break;
  }
  printf("%d\n", a[k]);
}
