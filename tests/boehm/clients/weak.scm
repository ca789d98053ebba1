;; Threads, weak tables, a guardian and a fork. A conservative collector may keep a few of the dead.

(use-modules (ice-9 threads) (srfi srfi-1))

(define (report name result)
  (simple-format #t "~a ~a\n" name result))

(define (churn rounds)
  (every (lambda (round)
           (let ((items (map number->string (iota 1000 round))))
             (= (apply + (map string->number items)) (+ 499500 (* 1000 round)))))
         (iota rounds)))

(define child
  (let ((process (primitive-fork)))
    (when (zero? process)
      (primitive-_exit (if (churn 50) 0 1)))
    process))

(report "threads"
        (every join-thread (map (lambda (_) (call-with-new-thread (lambda () (churn 100)))) (iota 4))))

(define kept (map list (iota 100)))

(define (keeps-just-the-living? table enter! look-up)
  (for-each (lambda (item) (enter! table item)) kept)
  (for-each (lambda (number) (enter! table (list number))) (iota 5000 100))
  (gc)
  (churn 20)
  (gc)
  (and (every (lambda (item) (look-up table item)) kept)
       (< (hash-fold (lambda (key value count) (+ count 1)) 0 table) 600)))

(report "weak keys"
        (keeps-just-the-living? (make-weak-key-hash-table)
                                (lambda (table item) (hashq-set! table item #t))
                                hashq-ref))

(report "weak values"
        (keeps-just-the-living? (make-weak-value-hash-table)
                                (lambda (table item) (hashv-set! table (car item) item))
                                (lambda (table item) (eq? item (hashv-ref table (car item))))))

(report "guardian"
        (let ((guardian (make-guardian)))
          (for-each guardian kept)
          (for-each (lambda (number) (guardian (list 'dead (number->string number)))) (iota 1000))
          (let loop ((count 0) (waits 0))
            (let ((item (guardian)))
              (cond (item (and (eq? (car item) 'dead) (string->number (cadr item))
                               (loop (+ count 1) waits)))
                    ((> count 900) #t)
                    ((> waits 500) #f)
                    (else (gc) (usleep 10000) (loop count (+ waits 1))))))))

(report "fork" (zero? (cdr (waitpid child))))
