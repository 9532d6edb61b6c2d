/* htslib and memory. It reports a failed allocation as damaged data, and waits for ever
 * on a thread that it could not start; these calls turn both into the message on memory. */
#ifndef TEXT_COMPRESSION_H
#define TEXT_COMPRESSION_H

#include <htslib/bgzf.h>

/* Let a file that is written be compressed on as many threads as the program has. */
void compression_use_threads(BGZF *file);
/* After an error of htslib: ends the program if memory is too short to blame the file. */
void compression_rule_out_memory(void);

#endif
