; Knuth's test of access links, with closures for Algol's name parameters.
(define (a k x1 x2 x3 x4 x5)
  (define (b)
    (set! k (- k 1))
    (a k b x1 x2 x3 x4))
  (if (<= k 0) (+ (x4) (x5)) (b)))

(define (constant n) (lambda () n))

(define (answers k last)
  (if (> k last)
      '()
      (cons (a k (constant 1) (constant -1) (constant -1) (constant 1) (constant 0))
            (answers (+ k 1) last))))

(display (answers 0 10))   ; prints: (1 0 -2 0 1 0 1 -1 -10 -30 -67)
(newline)
