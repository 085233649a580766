#include "harness/report/document.h"

#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

using report::Document;

TEST(Document, EachWriterKeepsAUsersTextAsText) {
  const std::string odd = "<b>*a*|b";
  Document body;
  body.paragraph(odd, odd).list(report::Items{{odd, {odd}}}).table({{odd}, {odd}});
  const Document document = Document().title(odd).section(odd, body).section(odd, body, true);
  EXPECT_THAT(document.to_text(), HasSubstr("\n        " + odd + "\n"));
  EXPECT_THAT(document.to_markdown(), AllOf(HasSubstr(R"(  - \<b\>\*a\*\|b)"), Not(HasSubstr("<b>"))));
  EXPECT_THAT(document.to_html(), AllOf(HasSubstr("<li>&lt;b&gt;*a*|b</li>"), Not(HasSubstr(odd))));
}

TEST(Document, LeavesOutASectionWithNothingInIt) {
  EXPECT_TRUE(Document().section("Errors", Document().list(Strings()).paragraph("")).empty());
}

TEST(Lists, AreCutShortUnlessThatSavesNoLine) {
  EXPECT_THAT(cut_short(Strings{"a", "b", "c"}, 2), ElementsAre("a", "b", "c"));
  EXPECT_THAT(cut_short(Strings{"a", "b", "c"}, 1), ElementsAre("a", StartsWith("... and 2 more")));
  EXPECT_THAT(cut_short(Strings{"a"}, SIZE_MAX), ElementsAre("a"));
}

}  // namespace
}  // namespace aicr::test
