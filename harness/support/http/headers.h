// The values of reply headers that have parameters.
#pragma once

#include <string>

namespace aicr::http {

// Of a header such as: Bearer realm="https://host/token",scope="repository:a:pull,push". Empty if it has none.
std::string parameter_of(const std::string& header, const std::string& name);
// Where a Link header says that the next page is. Empty on the last one.
std::string next_link(const std::string& header);

}  // namespace aicr::http
