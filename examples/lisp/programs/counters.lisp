; Two counters from two calls count apart. Two closures from one call share their variables.
(define (make-counter)
  (let ((count 0))
    (cons (lambda () (set! count (+ count 1)) count)
          (lambda () count))))

(define (next counter) ((car counter)))
(define (peek counter) ((cdr counter)))

(define first (make-counter))
(define second (make-counter))
(display (list (next first) (next first) (next second) (peek first)))   ; prints: (1 2 1 2)
(newline)
