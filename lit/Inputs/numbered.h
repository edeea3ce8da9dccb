// For tests that need hundreds of functions: HUNDRED(F, 1) is F(100) F(101) ... F(199).

#ifndef TALLY_LIT_NUMBERED_H
#define TALLY_LIT_NUMBERED_H

#define TEN(F, N) F(N##0) F(N##1) F(N##2) F(N##3) F(N##4) F(N##5) F(N##6) F(N##7) F(N##8) F(N##9)
#define FIFTY(F, N, A, B, C, D, E) TEN(F, N##A) TEN(F, N##B) TEN(F, N##C) TEN(F, N##D) TEN(F, N##E)
#define HUNDRED(F, N) FIFTY(F, N, 0, 1, 2, 3, 4) FIFTY(F, N, 5, 6, 7, 8, 9)

#endif
