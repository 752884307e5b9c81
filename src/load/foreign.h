/* Knows, by their first bytes, the files that people give in place of IR. */
#ifndef IRF_LOAD_FOREIGN_H
#define IRF_LOAD_FOREIGN_H

#include "support/str.h"

/* What the file is and what to do about it; null if it may be IR. */
const char *foreign_file_advice(Str input);

#endif
