; A ring of pairs is garbage once nothing outside it points in, though each pair is pointed to.
(define (make-ring size)
  (define last (cons size '()))
  (define (grow first n)
    (cond ((= n 0) (set-cdr! last first) first)
          (else (grow (cons n first) (- n 1)))))
  (grow last (- size 1)))

(define ring (make-ring 5))
(display (live-pairs))   ; prints: 5
(newline)
(set! ring #f)
(display (live-pairs))   ; prints: 0
(newline)
