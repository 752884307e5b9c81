/* Names, places and bounds, as every JSON output spells them. */
#ifndef IRF_REPORT_JSON_IR_H
#define IRF_REPORT_JSON_IR_H

#include "ir/name.h"
#include "report/json.h"
#include "solve/solve.h"
#include "source/place.h"

static inline void json_function_name(Json *json, const char *key, const Function *function)
{
    put_function_name(json_open_string(json, key), function);
    json_close_string(json);
}

static inline void json_block_name(Json *json, const char *key, const Function *function,
                                   BlockId block)
{
    put_block_name(json_open_string(json, key), function, block);
    json_close_string(json);
}

static inline void json_value_name(Json *json, const char *key, const Function *function,
                                   ValueId value)
{
    put_value_name(json_open_string(json, key), function, value);
    json_close_string(json);
}

static inline void json_max(Json *json, const LoopFacts *loop)
{
    if (loop->bounded)
        json_count(json, "max", loop->max);
    else
        json_null(json, "max");
}

/* Null if it is not known. */
static inline void json_place(Json *json, const char *key, Place place)
{
    if (!place.line) {
        json_null(json, key);
        return;
    }
    json_open_object(json, key);
    json_str(json, "file", place.file);
    json_number(json, "line", place.line);
    json_number(json, "column", place.column);
    json_close_object(json);
}

#endif
