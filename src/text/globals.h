/* The grammar of variables, aliases and function headers. Each is read in one pass, and what it
 * says of things that come later in the file is filled in by `finish_globals`. */
#ifndef IRF_TEXT_GLOBALS_H
#define IRF_TEXT_GLOBALS_H

#include "text/parser.h"

typedef struct {
    GlobalId global;
    uint32_t initializer;
} ConstantVariable;

typedef struct {
    Parser parser;
    Module *module;
    VEC(Global) globals;
    VEC(Function) functions;
    VEC(ConstantVariable) constants;
    VEC(uint32_t) arguments;
    uint32_t next_number;
    bool guesses_nodes, guesses_bodies;
} Outline;

/* `@name = ...` */
void parse_variable_or_alias(Outline *outline);
/* From `define` or `declare`. */
void parse_function(Outline *outline);
/* When all types, groups and metadata are known. */
void finish_globals(Outline *outline);

#endif
