; Each form and primitive once.
(define (show any) (display any) (newline))

(show '(1 (a . "b") () #t . -5))                       ; prints: (1 (a . b) () #t . -5)
(show (list (+) (+ 1 2 3) (- 4) (- 9 1 2) (* 2 3 4)))  ; prints: (0 6 -4 6 24)
(show (list (quotient -7 2) (remainder -7 2)))         ; prints: (-3 -1)
(show (list (= 1 1) (< 1 1) (> 2 1) (<= 1 1) (>= 1 2))); prints: (#t #f #t #t #f)
(show (list (and) (and 1 2) (and #f (car 1))))         ; prints: (#t 2 #f)
(show (list (or) (or #f 2) (or 1 (car 1))))            ; prints: (#f 2 1)
(show (list (if '() 1 2) (if #f 1 2) (if #f 1)))       ; prints: (1 2 #<unspecified>)
(show (cond (#f 1) ((not #f) 2 3) (else 4)))           ; prints: 3
(show (list (eq? 'a 'A) (eq? (list 1) (list 1))))      ; prints: (#t #f)
(show (list (null? '()) (pair? '()) (pair? '(1))))     ; prints: (#t #f #t)
(show (string-append "a\"b" "" "\\c"))                 ; prints: a"b\c
(show (list car show (lambda () 1)))
; prints: (#<procedure car> #<procedure show> #<procedure lambda>)
(show (- -4611686018427387903 1))                      ; prints: -4611686018427387904

; A let's values are evaluated outside it, and it ends.
(define x 1)
(show (let ((x 2) (y x)) (let ((x y) (y x)) (list x y))))   ; prints: (1 2)
(show (begin (let () (define x 5) x) x))                    ; prints: 1

; Inner definitions see each other.
(define (parity n)
  (define (even? n) (if (= n 0) 'even (odd? (- n 1))))
  (define (odd? n) (if (= n 0) 'odd (even? (- n 1))))
  (even? n))
(show (parity 11))   ; prints: odd

; The middle procedure uses no outer variable itself, yet its record carries the link.
(define (outer a) (lambda (b) (lambda (c) (set! a (cons c a)) a)))
(define inner ((outer '()) 0))
(inner 1)
(show (inner 2))   ; prints: (2 1)

; Each turn of a loop has variables of its own.
(define (thunks n made) (if (= n 0) made (thunks (- n 1) (cons (lambda () n) made))))
(define (force-all all) (if (null? all) all (cons ((car all)) (force-all (cdr all)))))
(show (force-all (thunks 3 '())))   ; prints: (1 2 3)

; An old pair is given new ones.
(define old (list 1 2))
(live-pairs)
(set-car! old (list 3))
(set-cdr! old (list 4 5))
(list 6 7 8)
(show old)   ; prints: ((3) 4 5)
