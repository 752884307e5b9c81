/* Findings in the Static Analysis Results Interchange Format, version 2.1.0. */
#include "report/findings.h"

#include "report/json_ir.h"

static void put_uri_path(Buffer *out, Str path)
{
    for (size_t i = 0; i < path.length; i++) {
        char c = path.bytes[i];
        bool is_letter = (unsigned)((c | 0x20) - 'a') < 26;
        if (is_letter || (c >= '-' && c <= '9') || c == '_' || c == '~')
            put_char(out, c);
        else
            put_format(out, "%%%02X", (unsigned char)c);
    }
}

/* A relative path stays so: code scanning resolves it against the checkout. */
static void json_artifact(Json *json, Str path)
{
    json_open_object(json, "artifactLocation");
    Buffer *uri = json_open_string(json, "uri");
    put(uri, str_has_prefix(path, STR("/")) ? "file://" : "");
    put_uri_path(uri, str_has_prefix(path, STR("./")) ? str_skip(path, 2) : path);
    json_close_string(json);
    json_close_object(json);
}

/* Viewers read `[text](target)` as a link, and `{0}` as a placeholder. */
static void json_message(Json *json, const char *key, Str text)
{
    json_open_object(json, key);
    Buffer *out = json_open_string(json, "text");
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (c == '[' || c == ']' || c == '\\')
            put_char(out, '\\');
        else if (c == '{' || c == '}')
            put_char(out, c);
        put_char(out, c);
    }
    json_close_string(json);
    json_close_object(json);
}

static void json_whereabouts(Json *json, const Function *function, Str file, Place place)
{
    json_open_object(json, "physicalLocation");
    json_artifact(json, place.line ? place.file : file);
    if (place.line) {
        json_open_object(json, "region");
        json_number(json, "startLine", place.line);
        if (place.column)
            json_number(json, "startColumn", place.column);
        json_close_object(json);
    }
    json_close_object(json);
    json_open_array(json, "logicalLocations");
    json_open_object(json, NULL);
    json_function_name(json, "decoratedName", function);
    json_string(json, "kind", "function");
    json_close_object(json);
    json_close_array(json);
}

static void json_result(Json *json, const Module *module, Str file, const Finding *finding)
{
    const Function *function = function_at(module, finding->function);
    json_open_object(json, NULL);
    json_string(json, "ruleId", lint_info[finding->kind].identifier);
    json_number(json, "ruleIndex", finding->kind);
    json_string(json, "level", "warning");
    json_message(json, "message", finding->fault.message);
    json_open_array(json, "locations");
    json_open_object(json, NULL);
    json_whereabouts(json, function, file, finding->fault.place);
    json_close_object(json);
    json_close_array(json);
    json_open_array(json, "relatedLocations");
    json_open_object(json, NULL);
    json_number(json, "id", 1);
    json_whereabouts(json, function, file, finding->cause.place);
    json_message(json, "message", finding->cause.message);
    json_close_object(json);
    json_close_array(json);
    json_close_object(json);
}

static void json_tool(Json *json, const char *version)
{
    json_open_object(json, "tool");
    json_open_object(json, "driver");
    json_string(json, "name", "irfacts");
    json_string(json, "version", version);
    json_open_array(json, "rules");
    for (int kind = 0; kind < LINT_COUNT; kind++) {
        json_open_object(json, NULL);
        json_string(json, "id", lint_info[kind].identifier);
        json_message(json, "shortDescription", str_of(lint_info[kind].description));
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
    json_close_object(json);
}

void report_sarif_results(Json *json, const Module *module, Str file, Findings findings)
{
    for (uint32_t i = 0; i < findings.count; i++)
        json_result(json, module, file, &findings.items[i]);
}

void report_sarif_log(Json *json, Str results, const char *version)
{
    json_open_object(json, NULL);
    json_string(json, "$schema",
                "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                "sarif-schema-2.1.0.json");
    json_string(json, "version", "2.1.0");
    json_open_array(json, "runs");
    json_open_object(json, NULL);
    json_tool(json, version);
    json_open_array(json, "results");
    put_str(json->out, results);
    json_close_array(json);
    json_close_object(json);
    json_close_array(json);
    json_close_object(json);
    json_end_line(json);
}
