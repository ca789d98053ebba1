C     Three units that see the block /GRID/ in their own ways.
      PROGRAM MESH
      PARAMETER (NX = 4, NY = 3)
      DOUBLE PRECISION STEP
      CHARACTER*8 TITLE
      CHARACTER*3 CODE
      DIMENSION EDGE(NX)
      COMMON /GRID/ NODES, STEP, HEAT(0:NX-1, NY)
      COMMON /LABEL/ TITLE
      EQUIVALENCE (EDGE, HEAT(0, NY)), (CODE, TITLE(6:8))
      CALL CLEAR
      END

      SUBROUTINE CLEAR
      COMMON /GRID/ WORDS(14)
      DO 10 I = 1, 14
   10 WORDS(I) = 0
      END

      BLOCK DATA START
      IMPLICIT REAL*8 (S)
      COMMON /GRID/ N, S, CELLS(12)
      DATA N, S /12, 0.5D0/
      END
