/* What the module itself says of a value, whatever its operands are: constants, attributes and
 * metadata, the addresses of objects, and the contents of constant tables. For this layer only. */
#ifndef IRF_VALUE_STATED_H
#define IRF_VALUE_STATED_H

#include "value/known.h"
#include "value/values.h"

Known known_as_stated(const Values *values, ValueId id, Trace *trace);

#endif
