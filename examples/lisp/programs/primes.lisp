; The sieve on endless streams. A stream is an item and a closure that makes the rest.
(define (rest stream) ((cdr stream)))

(define (from n)
  (cons n (lambda () (from (+ n 1)))))

(define (without-multiples factor stream)
  (if (= (remainder (car stream) factor) 0)
      (without-multiples factor (rest stream))
      (cons (car stream) (lambda () (without-multiples factor (rest stream))))))

(define (sieve stream)
  (cons (car stream) (lambda () (sieve (without-multiples (car stream) (rest stream))))))

(define (take count stream)
  (if (= count 0) '() (cons (car stream) (take (- count 1) (rest stream)))))

(display (take 12 (sieve (from 2))))   ; prints: (2 3 5 7 11 13 17 19 23 29 31 37)
(newline)
