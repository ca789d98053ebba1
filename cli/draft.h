/* A draft is a file that is renamed once it is whole. */
#ifndef CLI_DRAFT_H
#define CLI_DRAFT_H

/* Between these, a signal that stops the command removes the file first. `path` lasts as long. */
void guard_draft(const char *path);
void unguard_draft(void);

#endif
