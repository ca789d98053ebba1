      BLOCK DATA START
      IMPLICIT DOUBLE PRECISION (A-H, O-Z), CHARACTER*4 (W)
      PARAMETER (N = 2**3 + 1, M = (N - 1) / 2)
      CHARACTER*(M) NAME(2), TAG*3
      INTEGER*2 K(-1:N, 2)
      COMPLEX Z
      LOGICAL FLAG
      DIMENSION A(N),
     &          B(M)
C     A comment.
      COMMON /ONE/ A, K /TWO/ NAME // Z, FLAG
      EQUIVALENCE (A(2), B(1)), (NAME(2)(2:3), TAG)
      SAVE /ONE/
   10 DATA K /22*0/
      END
      REAL FUNCTION F(X)
      COMMON /ONE/ I(40)
      F = X ! done
      END
