// Parses, prints, converts and patches random documents, and catches the errors of broken ones.
#include <nlohmann/json.hpp>

#include "common.h"

using nlohmann::json;

static json document(int depth, uint32_t *state)
{
    uint32_t number = next_random(state);
    json value;
    switch (number % (depth ? 9 : 5)) {
    case 0:
        return number % 3 ? json(number % 2 == 0) : json();
    case 1:
        return (int64_t)((uint64_t)number << number % 41);
    case 2:
        return std::ldexp(-(double)number, (int)(number % 400) - 200);
    case 3:
    case 4:
        return std::string(number % 40, 'a') + "\t\"\xc3\xa9\xf0\x9f\x99\x82";
    case 5:
    case 6:
        for (uint32_t i = 0; i < number % 7; i++)
            value.push_back(document(depth - 1, state));
        return value;
    default:
        for (uint32_t i = 0; i < number % 8; i++)
            value[std::to_string(next_random(state) % 12)] = document(depth - 1, state);
        return value;
    }
}

int main()
{
    uint32_t state = 1;
    for (int round = 0; round < 60; round++) {
        json first = document(3, &state), second = document(3, &state);
        std::string text = first.dump(round % 3 - 1, ' ', round % 2);
        std::string out =
            json::diff(json::parse(text), json::from_cbor(json::to_cbor(second))).dump();
        try {
            out += json::parse(text.substr(0, next_random(&state) % text.size())).dump();
        } catch (const json::parse_error &error) {
            out += error.what();
        }
        printf("%zu %08x\n", out.size(), checksum(out.data(), out.size()));
    }
}
