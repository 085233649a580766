// The findings of the page: each once, under its cause, for the whole tree and for every recipe that it reaches.
#pragma once

#include "harness/report/news.h"
#include "harness/report/page_sets.h"

namespace aicr::report {

// The data of the template's "news".
Value news_for_page(const News& news, RecipeSets& sets);

}  // namespace aicr::report
