#include "dispatch/record.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/fail.hpp"

namespace clsignal::dispatch {
namespace {

using Json = nlohmann::ordered_json;

// Copying a JSON value recurses and could overflow the stack, so deep nesting is refused during parsing.
Json parse_shallow(std::string_view text) {
    return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
        if (depth > 8) {
            refuse("it is nested too deeply");
        }
        return true;
    });
}

std::size_t whole(const Json& value) {
    if (!value.is_number_unsigned()) {
        refuse("it has a {} where a whole number belongs", value.type_name());
    }
    return value.get<std::size_t>();
}

Parameters wholes(const Json& object) {
    Parameters numbers;
    for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
        numbers[name] = whole(value);
    }
    return numbers;
}

Json json_of(const Choice& choice) { return {{"strategy", choice.strategy}, {"parameters", choice.parameters}}; }

Choice choice_from(const Json& json) { return {json.at("strategy"), wholes(json.at("parameters"))}; }

}  // namespace

std::string printable(std::string_view text) {
    std::string result(text);
    std::ranges::replace_if(
        result, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return result;
}

Identity Identity::of(const Device& device) {
    return {printable(device.platform), printable(device.name), device.compute_units};
}

const Candidate* Choice::among(std::span<const Candidate> candidates) const {
    const auto found = std::ranges::find_if(candidates, [this](const Candidate& candidate) {
        return candidate.name == strategy && std::ranges::includes(candidate.parameters, parameters);
    });
    return found == candidates.end() ? nullptr : &*found;
}

std::string to_json(const Record& record) {
    const Identity& device = record.device;
    Json json{
        {"format", record_format},
        {"device", {{"platform", device.platform}, {"name", device.name}, {"compute_units", device.compute_units}}},
        {"driver", record.driver},
        {"problem",
         {{"description", record.description},
          {"operator", record.key.op},
          {"traits", record.key.traits},
          {"sizes", record.key.sizes}}},
        {"choice", json_of(record.choice)},
        {"estimate", json_of(record.estimate)},
        {"seconds", record.seconds},
        {"gain", record.gain}};
    if (record.crossover) {
        json["crossover"] = *record.crossover;
    }
    return json.dump(2) + '\n';
}

Record parse_record(std::string_view text) try {
    const Json json = parse_shallow(text);
    if (whole(json.at("format")) != record_format) {
        refuse("its format is {}, and this release reads format {}", whole(json.at("format")), record_format);
    }
    const Json& device = json.at("device");
    const Json& problem = json.at("problem");
    return {.device = {device.at("platform"), device.at("name"), whole(device.at("compute_units"))},
            .driver = json.at("driver"),
            .key = {problem.at("operator"), problem.at("traits"), wholes(problem.at("sizes"))},
            .description = problem.at("description"),
            .choice = choice_from(json.at("choice")),
            .estimate = choice_from(json.at("estimate")),
            .seconds = json.at("seconds"),
            .gain = json.at("gain"),
            .crossover = json.contains("crossover") ? std::optional(whole(json.at("crossover"))) : std::nullopt};
} catch (const Json::parse_error& error) {
    refuse("it is not JSON from byte {} on", error.byte);
} catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    refuse("it is no tuning record:{}", printable(cause.substr(cause.find(']') + 1)));
}

std::string to_json(const Checkpoint& checkpoint) {
    Json attempts = Json::array();
    for (const Attempt& attempt : checkpoint.attempts) {
        attempts.push_back({{"choice", json_of(attempt.choice)},
                            {"starts", attempt.starts},
                            {"time", attempt.time ? Json(*attempt.time) : Json()}});
    }
    return Json{{"driver", checkpoint.driver}, {"seconds_spent", checkpoint.seconds_spent}, {"attempts", attempts}}
        .dump(2);
}

Checkpoint parse_checkpoint(std::string_view text) try {
    const Json json = parse_shallow(text);
    Checkpoint checkpoint{json.at("driver"), std::max(0.0, json.at("seconds_spent").get<double>())};
    for (const Json& attempt : json.at("attempts")) {
        const Json& time = attempt.at("time");
        checkpoint.attempts.push_back({choice_from(attempt.at("choice")), whole(attempt.at("starts")),
                                       time.is_null() ? std::nullopt : std::optional(time.get<double>())});
    }
    return checkpoint;
} catch (const std::exception&) {
    return {};
}

}  // namespace clsignal::dispatch
