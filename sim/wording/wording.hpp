#pragma once

#include <string>
#include <string_view>

#include "spillway/sim/judge/verdict.hpp"

/// Puts findings into words. Summaries, reports and plans all take them from here.
namespace spillway::wording {

/// The text of phrases.yaml.
extern const std::string_view phrases;

/// The effect and its cause, as a part of a sentence.
[[nodiscard]] std::string clause_of(const Finding& finding);
/// The same as a whole sentence.
[[nodiscard]] std::string sentence_of(const Finding& finding);
/// The remedy and any detail, as whole sentences. It may be empty.
[[nodiscard]] std::string advice_of(const Finding& finding);
/// The sentence and the advice.
[[nodiscard]] std::string text_of(const Finding& finding);

}  // namespace spillway::wording
