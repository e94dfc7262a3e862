;;; Works on a broken skill through Eglot, and prints what it was shown.  -*- lexical-binding: t -*-

(require 'eglot)
(require 'imenu)

;; Emacs itself has no mode for Markdown.
(define-derived-mode markdown-mode text-mode "Markdown")
(add-to-list 'auto-mode-alist '("\\.md\\'" . markdown-mode))

(defun wait-for (condition)
  (with-timeout (60 (error "It never came true"))
    (while (not (funcall condition))
      (accept-process-output nil 0.05)))
  (funcall condition))

(defun findings ()
  (flymake-start)
  (mapconcat #'flymake-diagnostic-text (flymake-diagnostics) "\n"))

(defun hover ()
  (let (shown)
    (eglot-hover-eldoc-function (lambda (text &rest _) (setq shown text)))
    (wait-for (lambda () shown))))

(switch-to-buffer (find-file (getenv "SKILL")))
(let ((eglot-sync-connect t))
  (apply #'eglot (eglot--guess-contact)))

(let ((seen (make-hash-table)))
  (wait-for (lambda () (not (string-empty-p (findings)))))
  (puthash "finding" (findings) seen)
  (search-forward "Use when")
  (eglot-execute (eglot-current-server) (car (eglot-code-actions (point) (point))))
  (goto-char (point-max))
  (insert "Then /stand")
  (completion-at-point)
  (backward-char 2)
  (eglot--signal-textDocument/didChange)
  (puthash "hover" (hover) seen)
  (puthash "outline" (format "%S" (eglot-imenu)) seen)
  (puthash "rename"
           (condition-case failure (eglot-rename "daily")
             (jsonrpc-error (alist-get 'jsonrpc-error-message (cddr failure))))
           seen)
  (save-buffer)
  (wait-for (lambda () (string-empty-p (findings))))
  (let ((definition (car (xref-backend-definitions 'eglot "LSP identifier at point"))))
    (puthash "definition" (xref-location-group (xref-item-location definition)) seen))
  (eglot-shutdown (eglot-current-server))
  (princ (decode-coding-string (json-serialize seen) 'utf-8)))
