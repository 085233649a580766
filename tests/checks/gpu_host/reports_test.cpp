// Sick GPUs, reports that are cut off, and several nodes in one file.
#include "harness/checks/gpu_host/results.h"
#include "harness/support/yaml/json.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

// "code: message" for each finding.
Strings smi_findings(std::string_view text, const gpu_host::Expected& expected = {}) {
  Strings lines;
  for (const Finding& finding : gpu_host::check_smi(gpu_host::read_node_reports(text), expected, "file").findings)
    lines.push_back(finding.code.str() + ": " + finding.message);
  return lines;
}

std::string query_with(const std::string& path, const std::string& value) {
  std::string text = "Driver Version : 580.126.09\nAttached GPUs : 1\nGPU 00000000:1A:00.0\n    Product Name : H100";
  std::size_t depth = 0;
  for (const std::string& name : split(path, '/')) text += fmt::format("\n{:{}}{}", "", 4 * ++depth, name);
  return fmt::format("{}   : {}\n", text, value);
}

std::string xml_with(const std::string& path, std::string value) {
  const Strings names = split(path, '/');
  for (auto name = names.rbegin(); name != names.rend(); ++name) value = fmt::format("<{0}>{1}</{0}>", *name, value);
  return fmt::format("<nvidia_smi_log>\n<gpu id=\"0\"><product_name>H100</product_name>{}</gpu></nvidia_smi_log>",
                     value);
}

std::string csv_with(const std::string& column, const std::string& value) {
  return fmt::format("name, {}\nH100, {}\n", column, value);
}

std::string table_of(std::string_view driver, int gpus) {
  std::string text = fmt::format("+-----+\n| NVIDIA-SMI {0}  Driver Version: {0} |\n|=====+=====|\n", driver);
  for (int i = 0; i < gpus; ++i) {
    text += fmt::format("|   {0}  NVIDIA H100  On  |  00000000:1{0}:00.0 Off |  0 |\n", i);
    text += "| N/A  30C  P0  70W / 700W |  0MiB / 81559MiB |  Default |\n+-----+-----+\n";
  }
  return text;
}

TEST(SmiHealth, FailsOnEachSignInEachFormatAndNotOnItsHealthyOrBlankValue) {
  struct Sign {
    std::string code, query, xml, csv, healthy, sick;
  };
  const std::vector<Sign> signs{
      {"gpu-fabric-health", "Fabric/Health/Summary", "fabric/health/summary", "fabric.health.summary", "Healthy",
       "Limited Capacity"},
      {"gpu-fabric-health", "Fabric/Health/Bandwidth", "fabric/health/bandwidth", "fabric.health.bandwidth", "Full",
       "Degraded"},
      {"gpu-fabric-health", "Fabric/Health/Route Unhealthy", "fabric/health/route_unhealthy",
       "fabric.health.route_unhealthy", "False", "True"},
      {"gpu-repair-pending", "Remapped Rows/Pending", "remapped_rows/remapped_row_pending", "remapped_rows.pending",
       "No", "Yes"},
      {"gpu-repair-pending", "Retired Pages/Pending Page Blacklist", "retired_pages/pending_retirement",
       "retired_pages.pending", "No", "Yes"},
      {"gpu-memory-failed", "Remapped Rows/Remapping Failure Occurred", "remapped_rows/remapped_row_failure",
       "remapped_rows.failure", "No", "Yes"},
      {"gpu-memory-failed", "ECC Errors/Aggregate/SRAM Threshold Exceeded",
       "ecc_errors/aggregate/sram_threshold_exceeded", "ecc.errors.uncorrected.aggregate.sram.thresholdExceeded", "No",
       "Yes"},
      {"gpu-needs-reset", "GPU Recovery Action", "gpu_recovery_action", "gpu_recovery_action", "None", "Drain P2P"},
      {"gpu-needs-reset", "GPU Reset Status/Reset Required", "gpu_reset_status/reset_required",
       "reset_status.reset_required", "Requested functionality has been deprecated", "Yes"},
      {"gpu-needs-reset", "Remapped Rows/Pending", "performance_state", "pstate", "No", "[GPU requires reset]"},
      {"gpu-lost", "Fan Speed", "fan_speed", "fan.speed [%]", "30 %", "[GPU is lost]"},
      {"gpu-error-cell", "Fan Speed", "fan_speed", "fan.speed [%]", "30 %", "Unknown Error"},
      {"gpu-slowdown", "Clocks Event Reasons/HW Slowdown/HW Thermal Slowdown",
       "clocks_event_reasons/clocks_event_reason_hw_thermal_slowdown", "clocks_event_reasons.hw_thermal_slowdown",
       "Not Active", "Active"},
      {"gpu-ecc", "ECC Errors/Volatile/DRAM Uncorrectable", "ecc_errors/volatile/double_bit/total",
       "ecc.errors.uncorrected.volatile.dram", "0", "2"}};
  for (const Sign& sign : signs) {
    for (const std::string& value : {sign.healthy, std::string("[N/A]"), sign.sick}) {
      for (const std::string& text :
           {query_with(sign.query, value), xml_with(sign.xml, value), csv_with(sign.csv, value)}) {
        const Strings findings = smi_findings(text);
        EXPECT_EQ(findings.size(), value == sign.sick ? 1 : 0) << text;
        EXPECT_THAT(findings, testing::Each(StartsWith(sign.code + ": GPU 0 of file"))) << text;
      }
    }
  }
  EXPECT_THAT(smi_findings(query_with("ECC Mode/Pending", "Enabled")), IsEmpty());
  EXPECT_THAT(smi_findings(query_with("Remapped Rows/Uncorrectable Error", "3")), IsEmpty()) << "they were repaired";
  EXPECT_THAT(smi_findings(csv_with("inforom.checksum_validation", "corrupted")),
              ElementsAre(StartsWith("gpu-inforom")));
  EXPECT_THAT(smi_findings(table_of("580.1", 1) + "WARNING: infoROM is corrupted at gpu 0000:10:00.0\n"),
              ElementsAre(StartsWith("gpu-inforom")));
  EXPECT_THAT(smi_findings(replace_all(table_of("580.1", 1), "Default", "[GPU requires reset]")),
              ElementsAre(StartsWith("gpu-needs-reset: GPU 0")));
}

TEST(SmiReports, DoesNotMeasureWhatIsCutOff) {
  const std::string table = table_of("580.1", 2);
  EXPECT_THAT(smi_findings(table), IsEmpty());
  const std::string query = query_with("VBIOS Version", "96.00") + "    Processes : None\n";
  EXPECT_THAT(smi_findings(query), IsEmpty());
  EXPECT_THAT(smi_findings(replace_all(query, "GPUs : 1", "GPUs : 8")), IsEmpty()) << "as with -i 0";
  for (const std::string& cut :
       {table.substr(0, table.rfind("+-----+-")), table.substr(0, table.rfind("H100")),
        query_with("VBIOS Version", "96.00"), replace_all(query_with("Fan Speed", "N/A"), "GPUs : 1", "GPUs : 8"),
        std::string("GPU 0: H100 (UUID: GPU-1)\nGPU 1: H1"),
        std::string("\tGPU0\tGPU1\tCPU Affinity\nGPU0\t X \tNV4\t0\n")})
    EXPECT_THAT(smi_findings(cut), ElementsAre(StartsWith("gpu-cut-off"))) << cut;
}

TEST(SmiReports, JudgesEachNodeByItself) {
  const gpu_host::Expected two_on_580{.driver = "580", .count = Value::integer(2)};
  const std::string good = table_of("580.1", 2);
  for (const std::string label : {"{}: ", "[pod/{}/main] "}) {
    const Strings first = split_lines(good);
    const Strings second = split_lines(table_of("570.1", 2));
    std::string mixed = "srun: job 7 has been allocated resources\n";
    for (std::size_t i = 0; i < first.size(); ++i) {
      mixed += fmt::format("{}{}\n{}{}\n", replace_all(label, "{}", "one"), first[i], replace_all(label, "{}", "two"),
                           second[i]);
    }
    EXPECT_THAT(smi_findings(mixed, two_on_580), ElementsAre(AllOf(HasSubstr("two"), HasSubstr("driver 570.1"))));
    EXPECT_THAT(smi_findings(replace_all(mixed, "570.1", "580.1"), two_on_580), IsEmpty());
  }
  EXPECT_THAT(smi_findings(indent(good, "one: ") + "two: bash: nvidia-smi: command not found\n"),
              ElementsAre(StartsWith("gpu-unreadable: node two")));
  EXPECT_THAT(smi_findings(good + table_of("580.1", 1), two_on_580),
              ElementsAre(StartsWith("gpu-count: the report at line 11 has 1 GPU")));
  EXPECT_THAT(smi_findings(good + "GPU 0: H100 (UUID: a)\nGPU 1: H100 (UUID: b)\n", two_on_580), IsEmpty());
  for (const std::string& one : {xml_with("uuid", "a"), query_with("GPU UUID", "a"), csv_with("index", "0")})
    EXPECT_EQ(smi_findings(one + one, {.count = Value::integer(2)}).size(), 2) << one;
  EXPECT_THAT(smi_findings("name, driver_version\nH100, 570.1\nH100, 580.1\n", {.driver = "580"}),
              ElementsAre(HasSubstr("driver 570.1")));
  EXPECT_EQ(gpu_host::read_node_reports("index, name\n0, A\n1, A\n== two ==\n0, A\n1, A\n").size(), 2);
}

TEST(SmiReports, ReadsThroughAContainerRuntimesLog) {
  std::string wrapped;
  for (const std::string& line : split_lines(table_of("570.1", 1)))
    wrapped += yaml::to_json(Value::map({{"log", line + "\n"}})) + "\n";
  EXPECT_THAT(smi_findings(wrapped, {.driver = "580"}), ElementsAre(HasSubstr("driver 570.1")));
}

}  // namespace
}  // namespace aicr::test
