/* A place in the user's source, as JSON. */
#ifndef IRF_REPORT_PLACE_H
#define IRF_REPORT_PLACE_H

#include "report/json.h"
#include "source/place.h"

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
