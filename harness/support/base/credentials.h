// Keeps the credentials in a URL out of all that the harness prints.
#pragma once

#include <string>
#include <string_view>

namespace aicr {

// Remembers those in `text`, since names are made from URLs, and no longer show which part of them is secret.
void note_credentials(std::string_view text);

// With `***` for the credentials of each URL, and for those that were noted, also in lower case and with dashes.
std::string without_credentials(std::string_view text);

}  // namespace aicr
