/* Punctuation and blanks as a Chinese keyboard or a word processor types them. */
#ifndef SUPPORT_PLAIN_FORM_H
#define SUPPORT_PLAIN_FORM_H

/* Rewrites full-width forms, other blanks and arrows in ASCII, which never takes more bytes. */
void make_plain(char *text);

#endif
