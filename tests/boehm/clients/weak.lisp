;; Threads, weak pointers and finalizers. A conservative collector may keep a few of the dead.

(defun churn (rounds)
  (loop for round below rounds
        always (= (reduce #'+ (mapcar #'first (loop for i below 1000 collect (make-list 20 :initial-element i))))
                  499500)))

(format t "threads ~a~%"
        (every #'mp:process-join
               (loop repeat 3 collect (mp:process-run-function 'worker #'churn 60))))

(let* ((kept (loop for i below 100 collect (vector i)))
       (living (mapcar #'ext:make-weak-pointer kept))
       (dead (loop for i below 1000 collect (ext:make-weak-pointer (vector i)))))
  (ext:gc t)
  (format t "weak pointers ~a~%"
          (and (equal (mapcar #'ext:weak-pointer-value living) kept)
               (< (count-if #'ext:weak-pointer-value dead) 100))))

(defvar *finalized* 0)
(defun note (object) (when (equal object "dead") (incf *finalized*)))
(loop repeat 1000 do (ext:set-finalizer (copy-seq "dead") #'note))
(loop repeat 4 do (ext:gc t))
(format t "finalizers ~a~%" (> *finalized* 900))
