#include "harness/checks/nccl/reader.h"

#include "tests/helpers/matchers.h"
#include "tests/helpers/nccl_log.h"

namespace aicr::test {
namespace {

using NcclRun = nccl::Run;

constexpr std::string_view header = "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n";

std::vector<NcclRun> runs_in(std::string_view text) { return nccl::read_log_text(text, "log").runs; }

NcclRun only_run(std::string_view text) {
  const std::vector<NcclRun> runs = runs_in(text);
  EXPECT_EQ(runs.size(), 1) << text;
  return runs.empty() ? NcclRun() : runs.front();
}

TEST(NcclReader, ReadsAWholeRunUnderEveryLaunchersPrefix) {
  const std::string plain = NcclLog{.debug = {"Using network AWS Libfabric"}}.text();
  for (const std::string prefix :
       {"", "[1,0]<stdout>:", "[1,mpirank:0,algo-1]<stdout>:", " 0: ", "0:", "[0] ", "\x1B[32m",
        "[pod/launcher-x/node] 2026-07-01T10:11:12.131Z ", "launcher-1  | ", "> "}) {
    for (const std::string line_end : {"\n", "\r\n", "\r"}) {
      const NcclRun run = only_run(replace_all(indent(plain, prefix), "\n", line_end));
      EXPECT_EQ(run.collective, "all_reduce") << prefix;
      EXPECT_EQ(run.devices.size(), 4) << prefix;
      EXPECT_THAT(run.hosts(), ElementsAre("a", "b"));
      EXPECT_EQ(run.gpu(), "NVIDIA H100 80GB HBM3");
      EXPECT_EQ(run.rows.size(), 4) << prefix;
      EXPECT_EQ(run.figure(), 320);
      EXPECT_EQ(run.wrong_count(), 0);
      EXPECT_EQ(run.reported_average, 99.5);
      EXPECT_THAT(run.transport.networks, ElementsAre("AWS Libfabric"));
      EXPECT_TRUE(run.complete());
    }
  }
}

TEST(NcclReader, ReadsRowsWithARankTagBeforeEachWrite) {
  for (const std::string tag : {"[0] ", "[12] ", "[0]", "0: ", " 0: ", "000: ", "[node-1:0] ",
                                "node1: ", "[1,0]<stdout>:", "[Fri Jan  1 10:11:12 2027][mpirun-a-7@1,0]<stdout>: "}) {
    for (const std::string outer : {"", "[pod/launcher/main] 2026-07-01T10:11:12.131Z "}) {
      const std::string row = fmt::format(
          "{0}  1073741824     268435456     float     sum      -1{0}     5921  181.33  340.00      0{0}     5921  "
          "181.33  339.00     10{0}\n",
          tag);
      const NcclRun run = only_run(indent(indent(header, tag) + row, outer));
      ASSERT_EQ(run.rows.size(), 1) << outer << tag;
      EXPECT_EQ(run.figure(), 340) << outer << tag;
      EXPECT_EQ(run.wrong_count(), 10) << outer << tag;
      EXPECT_FALSE(run.rows[0].rooted) << outer << tag;
    }
  }
}

TEST(NcclReader, TellsACellFromTheSlurmLabelOfAnotherRank) {
  const NcclRun run =
      only_run(indent(header, " 0: ") +
               " 0:   1024  256  float  sum  -1 0:   9.1  20.5  41.5  012: b:7:7 [4] NCCL INFO Connected\n"
               " 0:   9.1  20.5  40.5  0\n");
  EXPECT_EQ(run.figure(), 41.5);
  EXPECT_EQ(run.wrong_count(), 0);
}

TEST(NcclReader, ReadsEachLayoutWithOrWithoutItsHeaderAndTellsTheCollective) {
  struct Layout {
    std::string columns;
    std::string row;
    std::string collective;
    std::optional<double> wrong;
  };
  const std::string old_half = " time algbw busbw error";
  const std::string half = " time algbw busbw #wrong";
  const std::string timed_half = " cputime algbw busbw #wrong i_min i_max i_p99 i_cv%";
  const std::vector<Layout> layouts{
      {"redop" + old_half + old_half, "256 float sum 183813 23.37 41.5 5e-07 184000 23.3 40.5 5e-07", "all_reduce", {}},
      {old_half + old_half, "32 float 90.1 41.5 41.5 0e+00 90.1 40.5 40.5 0e+00", "all_gather", {}},
      {"root" + old_half + old_half, "256 float 0 90.1 41.5 41.5 0e+00 90.1 40.5 40.5 0e+00", "broadcast", {}},
      {"redop" + old_half + old_half, "32 float   90.1 47.4 41.5 N/A 90.1 46.3 40.5 N/A", "all_gather or alltoall", {}},
      {"redop root" + half + half, "256 float sum 0 1.6e+07 41.5 41.5 1.04858e+06 1.7e+07 40.5 40.5 2", "reduce",
       1048582},
      {"redop root" + half + half, "128 double sum -1 90.1 41.5 41.5 0 90.1 40.5 40.5 N/A", "sendrecv", 0},
      {"redop root" + half + half, "32 float none -1 90.1 47.4 41.5 0 90.1 46.3 40.5 N/A", "alltoall", 0},
      {"redop root" + half + half + " timestamp",
       "32 float sum -1 90.1 47.4 41.5 0 90.1 46.3 40.5 0 2026-07-01 10:11:12", "reduce_scatter", 0},
      {"redop root" + timed_half + timed_half, "512 half max -1 90 23 41.5 0 1 2 3 4 90 22 40.5 3 1 2 3 4",
       "all_reduce", 3}};
  for (const Layout& layout : layouts) {
    for (const std::string& top : {"# size count type " + layout.columns + "\n", std::string()}) {
      SCOPED_TRACE(top + layout.row);
      const NcclRun run = only_run(top + "  1024 " + layout.row + "\n");
      ASSERT_EQ(run.rows.size(), 1);
      EXPECT_EQ(run.figure(), 41.5);
      EXPECT_EQ(run.rows[0].in_place.busbw, 40.5);
      EXPECT_EQ(run.wrong_count(), layout.wrong);
      EXPECT_EQ(run.collective_text(), layout.collective);
    }
  }
}

TEST(NcclReader, JoinsARowThatOtherOutputSplit) {
  const std::string top = "#  Rank  0 Group  0 Pid 7 on 4e1f device  0 [0x10] A100\n" + std::string(header);
  for (const std::string row :
       {"  8  2  float  sum  -1node:7:7 [0] NCCL INFO Launch mode Parallel\n  9.1  1.0  1.5  0  9.2  2.0  2.5  0\n",
        "  8  2  float  sum  -1  9.1  1.0  1.5  04e1f:7:9 [0] NCCL INFO Connected\nx:1:1 [1] NCCL INFO y\n  9.2  2.0  "
        "2.5  0\n",
        "[1,0]<stdout>:  8  2  float  sum  -1[1,0]<stdout>:  9.1  1.0  1.5  0[1,0]<stdout>:  9.2  2.0  2.5  0\n",
        "0:  8  2  float  sum  -1\n0: x:7:7 [0] net.cc:9 NCCL WARN slow\n0:  9.1  1.0  1.5  0  9.2  2.0  2.5  0\n"}) {
    const NcclRun run = only_run(top + row);
    ASSERT_EQ(run.rows.size(), 1) << row;
    EXPECT_EQ(run.figure(), 1.5);
    EXPECT_EQ(run.rows[0].in_place.busbw, 2.5);
    EXPECT_EQ(run.wrong_count(), 0) << row;
  }
}

TEST(NcclReader, KeepsRunsApartAfterAnAbort) {
  const std::string aborted =
      NcclLog{.collective = "alltoall", .debug = {"Using network Socket"}, .footer = false}.text();
  const std::vector<NcclRun> runs = runs_in(aborted + "a: Test NCCL failure common.cu:9 'remote process exited'\n" +
                                            " .. a pid 70: Test failure common.cu:5\n" + NcclLog{.busbw = 7}.text());
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[0].failure, "Test NCCL failure common.cu:9 'remote process exited'");
  EXPECT_FALSE(runs[0].complete());
  EXPECT_EQ(runs[1].figure(), 7);
  EXPECT_THAT(runs[1].failure, IsEmpty());
  EXPECT_THAT(runs[1].transport.networks, IsEmpty());
}

TEST(NcclReader, NeverInventsAFigureWhereverTheLogIsCut) {
  const std::string whole = NcclLog{}.text();
  for (std::size_t length = 0; length < whole.find("99.5"); ++length) {
    for (const NcclRun& run : runs_in(whole.substr(0, length))) {
      EXPECT_FALSE(run.complete());
      EXPECT_THAT((std::vector<double>{0, 224, 256, 288, 320}), Contains(run.figure())) << length;
    }
  }
}

TEST(NcclReader, CountsRanksOnlyFromAWholeDeviceList) {
  const std::string whole = NcclLog{}.text();
  EXPECT_THAT(only_run(replace_all(whole, "Rank  2", "Rank  7")).devices, IsEmpty());
  EXPECT_THAT(only_run(replace_all(whole, "#  size", "...\n#  size")).devices, IsEmpty());
}

TEST(NcclReader, StreamsPastLongLinesAndBlockEnds) {
  const std::string text =
      std::string(300'000, 'x') + "\n" + NcclLog{.debug = Strings(9000, "Channel 00 : 1 -> 2")}.text();
  std::string_view rest = text;
  const auto trickle = [&](char* buffer, std::size_t size) {
    const std::size_t count = rest.copy(buffer, std::min<std::size_t>(size, 977));
    rest.remove_prefix(count);
    return count;
  };
  std::string seen;
  const nccl::Log log = nccl::read_log(trickle, "log", [&](std::string_view lines) { seen += lines; });
  ASSERT_EQ(log.runs.size(), 1);
  EXPECT_EQ(log.runs[0].rows.size(), 4);
  EXPECT_EQ(log.runs[0].rows[0].line, 9011);
  EXPECT_TRUE(seen == text);
}

TEST(NcclReader, RefusesWhatIsNotText) {
  EXPECT_THAT(error_of([] { runs_in("\x1F\x8B\x08"); }), AllOf(StartsWith("not-text"), HasSubstr("compressed")));
  EXPECT_THAT(error_of([] { runs_in("\xFF\xFE#"); }), HasSubstr("UTF-16"));
  EXPECT_THAT(error_of([] { nccl::read_log_file("/no/such.log"); }), HasSubstr("No such file"));
}

constexpr std::string_view json_log =
    R"({"version":1,"args":["/opt/all_reduce_perf","-g","4"],"env":["TOKEN=hunter2 \" ]}"],
"config":{"nthreads":1,"ngpus":4,
"devices":[{"rank":0,"hostname":"a","device":0,"device_hex":"0:1:0","device_info":"H100"}]},
"results":[{"size":1024,"count":256,"type":"float","redop":"sum","root":"    -1",
"out_of_place":{"time":9.0,"alg_bw":2.0,"bus_bw":3.0,"nwrong":2.0},
"in_place":{"time":9.0,"alg_bw":1.0,"bus_bw":1.5,"nwrong":null}}],
"out_of_bounds":{"count":1,"okay":"false"},"average_bus_bandwidth":{"bandwidth":2.25,"okay":"unchecked"}})";

TEST(NcclReader, ReadsJsonInBothSpellings) {
  const std::vector<NcclRun> runs =
      runs_in(std::string(json_log) + "\n" + replace_all(json_log, "bandwidth", "bandwidith"));
  ASSERT_EQ(runs.size(), 2);
  for (const NcclRun& run : runs) {
    EXPECT_EQ(run.collective, "all_reduce");
    EXPECT_EQ(run.devices.size(), 4);
    EXPECT_EQ(run.figure(), 3);
    EXPECT_EQ(run.wrong_count(), 2);
    EXPECT_EQ(run.reported_average, 2.25);
    EXPECT_TRUE(run.complete());
  }
}

TEST(NcclReader, ReadsCutOffJsonAndNeverQuotesItsEnvironment) {
  for (std::size_t length = 12; length < json_log.find("2.25"); ++length)
    EXPECT_FALSE(only_run(json_log.substr(0, length)).complete());
  EXPECT_EQ(only_run(json_log.substr(0, json_log.find("out_of_bounds"))).figure(), 3);
  EXPECT_THAT(error_of([] { runs_in(replace_all(json_log, "hunter2", "hunter2\\q")); }),
              AllOf(StartsWith("bad-json log:1"), Not(HasSubstr("hunter2"))));
}

TEST(NcclReader, RefusesAJsonResultThatWouldFillTheMemory) {
  const TemporaryFolder folder;
  write_file(folder.path() / "big.json", R"({"version": 1, "args": [)" + std::string(std::size_t{257} << 20U, ' '));
  EXPECT_THAT(error_of([&] { nccl::read_log_file(folder.path() / "big.json"); }), StartsWith("too-large"));
}

}  // namespace
}  // namespace aicr::test
