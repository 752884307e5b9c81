/* The bytes of a constant made of integers alone: see `Global.bytes`. Linear in its size. */
#ifndef IRF_TEXT_TABLE_H
#define IRF_TEXT_TABLE_H

#include "ir/table.h"
#include "text/parser.h"

/* The parser stands at a constant of this type. Null if it is no table. */
const uint8_t *parse_table(Parser *p, TypeId type, TableBudget *budget);

#endif
