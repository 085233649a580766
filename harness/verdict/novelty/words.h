// The words of names, by which a rename is told from a new thing.
#pragma once

#include "harness/verdict/novelty/novelty.h"

namespace aicr::novelty {

OwnWords own_words_of(const Side& now, const Side& earlier);
// With "*" for each of them.
std::string without_words(std::string_view text, const std::set<std::string>& words);

}  // namespace aicr::novelty
