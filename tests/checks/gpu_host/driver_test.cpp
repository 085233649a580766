#include "harness/checks/gpu_host/driver.h"

#include "harness/checks/gpu_host/record.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

using gpu_host::read_smi;

constexpr std::string_view smi_table = R"(+---------------------------------------------------------------+
| NVIDIA-SMI 580.126.09   Driver Version: 580.126.09   CUDA Version: 13.0 |
|   0  NVIDIA H100 NVL     On  |   00000000:1A:00.0 Off |         0 |
| N/A   41C    P0   69W / 400W |      12MiB /  95830MiB |  0% Default |
+------------------------------+------------------------+-----------+
| MIG devices:                                                      |
|  0    1   0   0  |      51MiB /  40192MiB | 60   0 |  3   0    3  |
| Processes:                                                        |
|    0   N/A  N/A   1720      C   python                      12MiB |
)";

constexpr std::string_view xml = R"(<nvidia_smi_log><driver_version>Deprecated</driver_version>
<kmd_version>610.43.02</kmd_version><cuda_umd_version>13.3</cuda_umd_version>
<gpu id="0"><product_name>NVIDIA B200</product_name>
<mig_devices><mig_device><fb_memory_usage><total>1 MiB</total></fb_memory_usage></mig_device></mig_devices>
<uuid>GPU-1</uuid><fabric><state>Completed</state><status>Success</status></fabric>
<fb_memory_usage><total>183359 MiB</total></fb_memory_usage>
<ecc_errors><volatile><dram_uncorrectable>0</dram_uncorrectable></volatile>
<aggregate><dram_uncorrectable>9</dram_uncorrectable></aggregate></ecc_errors></gpu></nvidia_smi_log>)";

Strings driver_faults(std::string_view text, const gpu_host::Expected& expected = {}) {
  return brief(gpu_host::check_driver(read_smi(text), expected, "host"));
}

TEST(Smi, ReadsTheTableUnderBothHeaders) {
  const std::string renamed = replace_all(replace_all(smi_table, "Driver V", "KMD V"), "CUDA V", "CUDA UMD V");
  for (const std::string& text :
       {std::string(smi_table), renamed, replace_all(indent(smi_table, "[pod/x] "), "\n", "\r\n")}) {
    const gpu_host::SmiReport report = read_smi(text);
    EXPECT_EQ(report.driver, "580.126.09");
    EXPECT_EQ(report.cuda, "13.0");
    ASSERT_EQ(report.gpus.size(), 1);
    EXPECT_EQ(report.gpus[0].name, "NVIDIA H100 NVL");
    EXPECT_EQ(report.gpus[0].memory_total_mib, 95830);
  }
}

TEST(Smi, ReadsXmlQueryCsvAndList) {
  const std::string query =
      "Driver Version : 610.43.02 [Deprecated]\nGPU 00000000:1A:00.0\n    Product Name : NVIDIA B200\n    GPU UUID : "
      "GPU-1\n"
      "    FB Memory Usage\n        Total : 183359 MiB\n    BAR1 Memory Usage\n        Total : 1 MiB\n"
      "    Fabric\n        State : Completed\n        Status : Success\n";
  const std::string csv =
      "uuid, name, driver_version, memory.total [MiB], fabric.state, fabric.status, fan.speed [%]\n"
      "GPU-1, NVIDIA B200, 610.43.02, 183359 MiB, Completed, Success, [N/A]\n";
  for (const std::string& text : {std::string(xml), query, csv}) {
    const gpu_host::SmiReport report = read_smi(text);
    EXPECT_EQ(report.driver, "610.43.02");
    ASSERT_EQ(report.gpus.size(), 1) << text;
    EXPECT_EQ(report.gpus[0].name + " " + report.gpus[0].uuid, "NVIDIA B200 GPU-1");
    EXPECT_EQ(report.gpus[0].memory_total_mib, 183359);
    EXPECT_EQ(report.gpus[0].fabric_state + " " + report.gpus[0].fabric_status, "Completed Success");
  }
  EXPECT_THAT(driver_faults(csv, {.cuda = "13.3"}), IsEmpty());
  const gpu_host::SmiReport list =
      read_smi("GPU 0: NVIDIA H100 (UUID: GPU-1)\n  MIG 3g.40gb  Device  0: (UUID: MIG-2)\n");
  ASSERT_EQ(list.gpus.size(), 1);
  EXPECT_THAT(list.gpus[0].mig_profiles, ElementsAre("3g.40gb"));
}

TEST(Smi, TakesNoFailureOrFragmentForAReport) {
  const auto fault = [](std::string_view text) {
    return join(brief(gpu_host::check_readable(read_smi(text), "host")), "");
  };
  EXPECT_THAT(fault("Failed to initialize NVML: Driver/library version mismatch\n"),
              StartsWith("gpu-library-mismatch"));
  EXPECT_THAT(fault("Unable to determine the device handle for GPU1\n" + std::string(smi_table)),
              StartsWith("gpu-lost"));
  for (const std::string_view text :
       {std::string_view(), xml.substr(0, 300), std::string_view("name, uuid\nA, B\nC\n")})
    EXPECT_THAT(fault(text), StartsWith("gpu-unreadable"));
}

TEST(Driver, HoldsVersionsToWhatIsExpected) {
  for (const char* fits : {"580.126.09", "580", ">= 580.65.06"})
    EXPECT_THAT(driver_faults(smi_table, {.driver = fits}), IsEmpty());
  for (const char* misses : {"580.126.20", "58", ">= 595"})
    EXPECT_THAT(driver_faults(smi_table, {.driver = misses}), ElementsAre(StartsWith("gpu-driver-version")));
  EXPECT_THAT(driver_faults(smi_table, {"595.71.05", "580.126.09"}),
              ElementsAre(HasSubstr("still runs the previous driver")));
  EXPECT_THAT(driver_faults(smi_table, {.cuda = "13.2"}), ElementsAre(StartsWith("gpu-cuda-version")));
  EXPECT_THAT(driver_faults("GPU 0: H100 (UUID: GPU-1)", {.driver = "!= 1.0"}),
              ElementsAre(HasSubstr("shows no driver")));
  EXPECT_THAT(driver_faults(replace_all(smi_table, "13.0", "12.8")), ElementsAre(StartsWith("gpu-cuda-branch")));
  EXPECT_THAT(error_of([] { gpu_host::require_sound({.driver = "latest"}); }), StartsWith("bad-constraint"));
}

TEST(Driver, FindsSickAndUnfitGpus) {
  EXPECT_THAT(driver_faults(xml), IsEmpty());
  EXPECT_THAT(driver_faults(replace_all(xml, "able>0", "able>2")), ElementsAre(StartsWith("gpu-ecc")));
  EXPECT_THAT(driver_faults(replace_all(smi_table, "N/A   41C", "ERR!  41C")),
              ElementsAre(StartsWith("gpu-error-cell")));
  EXPECT_THAT(gpu_host::check_hardware(read_smi(smi_table), {.model = "h100"}, "host"), IsEmpty());
  EXPECT_THAT(
      brief(gpu_host::check_hardware(read_smi(smi_table), {.model = "H10", .count = Value::integer(2)}, "host")),
      ElementsAre(StartsWith("gpu-count"), StartsWith("gpu-model")));
}

TEST(Driver, TellsSwitchesFromBridgesAndSmallBoards) {
  const auto switched = [](int gpus, std::string_view link) {
    std::string header = "\t\x1B[4m";
    std::string rows;
    for (int i = 0; i < gpus; ++i) {
      header += fmt::format("GPU{}\t", i);
      rows += fmt::format("GPU{}", i);
      for (int j = 0; j < gpus; ++j) rows += fmt::format("\t{}", i == j ? " X " : link);
      rows += "\t0-15\t0\n";
    }
    return gpu_host::has_nvswitch(read_smi(header + "CPU Affinity\tNUMA Affinity\x1B[0m\n" + rows));
  };
  EXPECT_TRUE(switched(8, "NV12"));
  EXPECT_TRUE(switched(4, "NV18"));
  EXPECT_FALSE(switched(4, "NV6"));
  EXPECT_FALSE(switched(2, "NV12"));
  EXPECT_FALSE(switched(8, "PIX"));
  EXPECT_FALSE(gpu_host::has_nvswitch(read_smi("GPU 0: A (UUID: 0)\nGPU 1: A (UUID: 1)\nGPU 2: A (UUID: 2)")));
}

TEST(Driver, ChecksContainerdsRuntimes) {
  const gpu_host::ContainerRuntimes plain = gpu_host::read_containerd_config(
      "# default_runtime_name = "
      "\"nvidia\"\n[plugins.'io.containerd.cri.v1.runtime'.containerd.runtimes.nvidia.options]\n");
  EXPECT_THAT(gpu_host::check_runtimes(plain, {}, true, "n"), IsEmpty());
  EXPECT_THAT(brief(gpu_host::check_runtimes(plain, {}, false, "n")), ElementsAre(HasSubstr("no RuntimeClass")));
  EXPECT_THAT(brief(gpu_host::check_runtimes(plain, "nvidia", true, "n")),
              ElementsAre(HasSubstr("defaults to the runtime runc")));
  const gpu_host::ContainerRuntimes undefined =
      gpu_host::read_containerd_config("default_runtime_name = \"runc\"\n default_runtime_name = 'nvidia'");
  EXPECT_THAT(brief(gpu_host::check_runtimes(undefined, "nvidia", true, "n")),
              ElementsAre(HasSubstr("has no nvidia runtime")));
}

gpu_host::Record run_with(double busbw, const std::string& driver = "580") {
  gpu_host::Record record;
  record.basis = gpu_host::Basis::hardware;
  record.versions = {{"driver", driver}};
  record.validator_images = {{"agent:1", "sha256:1"}};
  record.busbw = {{"shape", busbw}};
  record.stages = {{"nccl"}};
  return record;
}

TEST(GpuHistory, MakesBaselinesOnlyOfLikeRunsThatPassed) {
  gpu_host::History history{run_with(300), run_with(400, "595"), run_with(410, "595"),
                            run_with(1),   run_with(2),          run_with(3)};
  history[3].basis = gpu_host::Basis::replayed;
  history[4].machine = "another";
  history[5].stages[0].status = verdict::Status::failed;
  EXPECT_EQ(gpu_host::baseline_for(run_with(0), history, "").at("shape"), 400);
  EXPECT_EQ(gpu_host::baseline_for(run_with(0), history, "580").at("shape"), 300);
  history[2].starts_baseline = true;
  EXPECT_EQ(gpu_host::baseline_for(run_with(0), history, "").at("shape"), 410);
}

TEST(GpuHistory, OnlyANewBaselineOfThatShapeMovesTheReference) {
  gpu_host::History history{run_with(1), run_with(400), run_with(390, "595"), run_with(380)};
  history[0].stages[0].status = verdict::Status::failed;
  const auto reference = [&] { return gpu_host::reference_for(run_with(0), history, "shape")->busbw.at("shape"); };
  EXPECT_EQ(reference(), 400);
  history[3].starts_baseline = true;
  history[3].busbw = {{"another", 1}};
  EXPECT_EQ(reference(), 400);
  history[2].starts_baseline = true;
  EXPECT_EQ(reference(), 390);
}

TEST(GpuHistory, WarnsOfAFieldThatItCannotReadAndTakesNoFigureForZero) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "history.jsonl";
  write_file(file, R"({"apiVersion": "aicr-harness/v1", "kind": "GpuRun", "mode": "nvkind", "basis": "hardware", )"
                   R"("busbw": {"a": "370", "b": 300}, "stages": [{"name": "nccl", "result": "Passed"}]})");
  Findings warnings;
  const gpu_host::History history = gpu_host::read_history(file, warnings);
  ASSERT_EQ(history.size(), 1);
  EXPECT_THAT(history[0].busbw, ElementsAre(testing::Pair("b", 300)));
  EXPECT_FALSE(history[0].qualifies());
  ASSERT_EQ(warnings.size(), 2);
  EXPECT_THAT(warnings[0].message, HasSubstr("'busbw'"));
  EXPECT_THAT(warnings[1].message, HasSubstr("'result'"));
}

TEST(GpuHistory, SurvivesATornLineAndRefusesALaterFormat) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "history.jsonl";
  write_file(file, "{\"apiVer");
  gpu_host::append_to_history(file, run_with(300));
  Findings warnings;
  const gpu_host::History history = gpu_host::read_history(file, warnings);
  ASSERT_EQ(history.size(), 1);
  EXPECT_EQ(history[0].to_value(), run_with(300).to_value());
  EXPECT_THAT(brief(warnings), ElementsAre(StartsWith("gpu-history history.jsonl:1")));
  write_file(file, replace_all(read_file(file), "/v1", "/v2"));
  EXPECT_THAT(error_of([&] { gpu_host::read_history(file, warnings); }), StartsWith("format-version"));
}

}  // namespace
}  // namespace aicr::test
