/* The bytes of a constant made of integers alone: see `Global.bytes`. Linear in its size. */
#ifndef IRF_TEXT_TABLE_H
#define IRF_TEXT_TABLE_H

#include "text/parser.h"

typedef struct {
    Parser *parser;
    uint8_t *bytes; /* LARGEST_KEPT_TABLE of them, to fill a table in */
    size_t budget;  /* a few words can spell many zeros, so all tables together have a limit */
} TableReader;

TableReader table_reader(Parser *p);

/* The parser stands at a constant of this type. Null if it is no table. */
const uint8_t *parse_table(TableReader *reader, TypeId type);

#endif
