;; Compiles a module of Guile's own, and prints a digest of the object code.

(use-modules (system base compile) (rnrs bytevectors))

(define code
  (call-with-input-file (%search-load-path "ice-9/pretty-print.scm")
    (lambda (port) (read-and-compile port #:to 'bytecode #:warning-level 0))))

(do ((i 0 (+ i 1))
     (sum 0 (modulo (+ (* sum 31) (bytevector-u8-ref code i)) 1000000007)))
    ((= i (bytevector-length code))
     (simple-format #t "~a bytes, checksum ~a\n" i sum)))
