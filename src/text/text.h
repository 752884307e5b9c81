/* Reads LLVM's text format, from release 3.6 on, and writes edits back into it.
 *
 * There are no tokens: the parser works on the bytes, and looks at each once or twice. Line layout
 * matters only to its speed. Metadata is indexed, and a node is decoded when someone asks for it.
 */
#ifndef IRF_TEXT_TEXT_H
#define IRF_TEXT_TEXT_H

#include "ir/builder.h"
#include "ir/edit.h"
#include "support/crew.h"

/* It is faster to guess where bodies and nodes end, from the way that LLVM lays them out. A wrong
 * guess shows as a fault, in the outline or in a body: then start again with one guess fewer.
 * Bodies go first, so that whether a malformed node is passed over does not depend on their layout.
 */
typedef enum { GUESS_NOTHING, GUESS_NODES, GUESS_NODES_AND_BODIES } Guesses;

/* Everything but the bodies. `module` is zeroed but for its input and release. */
void text_read_outline(Module *module, Guesses guesses, Crew *crew);

/* What one thread needs to read bodies. It lives in the builder's arena for arrays. */
typedef struct TextReader TextReader;
TextReader *text_reader_new(Builder *builder);
void text_read_body(TextReader *reader, Function *function, Arena scratch);

/* A body may call an intrinsic that the module does not declare. This adds the declarations, after
 * all bodies are read. True if there were any: the functions have moved, and must be read again. */
bool text_declare_intrinsics(Module *module, Worker *worker);

/* Sets the module's release and dialect from what the outline and all bodies have shown. */
void text_settle_dialect(Module *module, Arena scratch);

/* Attributes that a user spells, such as `align 8` or `memory(read)`. False if the text is
 * malformed or has a word that is no attribute. A type in it must be an integer type. */
bool text_read_attrs(Str text, bool of_function, AttrSet *set, Arena *arena);

void text_write(const Module *module, const Edits *edits, Buffer *out, Worker *worker);

#endif
