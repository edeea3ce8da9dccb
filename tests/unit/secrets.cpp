// Which arguments, variables and notes are secrets, and which are left as they are.

#include "rt/format/secrets.h"

#include "tests/unit/catch.h"

#include <algorithm>
#include <random>
#include <string>

namespace {

using namespace tally::secrets;

/// A bar stands for the zero between two arguments.
std::string hidden(std::string Command) {
  std::replace(Command.begin(), Command.end(), '|', '\0');
  Command.resize(hideInArguments(Command.data(), Command.size()).size());
  std::replace(Command.begin(), Command.end(), '\0', '|');
  return Command;
}

constexpr const char *Commands[][2] = {
    {"a|postgres://bob:S3CR@db/x|-v", "a|postgres://***@db/x|-v"},
    {"a|--url=https://S3CR@h/", "a|--url=https://***@h/"},
    {"a|redis://:S3/C@R@h:6379", "a|redis://***@h:6379"},
    {"a|ftp://bob:S3CR", "a|ftp://***"},
    {"a|bob:S3CR@tcp(db)/x", "a|bob:***@tcp(db)/x"},
    {"a|jdbc:oracle:thin:bob/S3CR@db", "a|jdbc:***@db"},
    {"a|https://h:80/?a=1&token=S3CR", "a|https://h:80/?a=1&token=***"},
    {"a|-H|Authorization: Basic S3CR|x", "a|-H|Authorization: ***|x"},
    {"a|-H|X-Api-Key:S3CR", "a|-H|X-Api-Key:***"},
    {"a|Bearer S3CR", "a|Bearer ***"},
    {"a|--pass|S3CR|--key=S3CR|--pwd=S3 CR", "a|--pass|***|--key=***|--pwd=***"},
    {"a|--requirepass|-S3CR|--masterauth|1234", "a|--requirepass|***|--masterauth|***"},
    {"a|--api-keys|S3CR|-password|S3CR", "a|--api-keys|***|-password|***"},
    {"a|-pS3CR|-p|S3CR|-psesame|-p1234567", "a|-p***|-p|***|-p***|-p***"},
    {"/bin/mysql|-p1234|-P|3306", "/bin/mysql|-p***|-P|3306"},
    {"redis-cli|-p|6379|-a|S3CR", "redis-cli|-p|6379|-a|***"},
    {"a|-u|bob:S3CR|--user=b@c.org:S3CR", "a|-u|bob:***|--user=b@c.org:***"},
    {"a|host=db password = S3CR|Uid=b;Pwd=S3CR;", "a|host=db password = ***|Uid=b;Pwd=***"},
    {"a|--env=API_TOKEN=S3CR|-Ddb.passWord=S3CR", "a|--env=API_TOKEN=***|-Ddb.passWord=***"},
    {R"(a|{"n":1,"accessToken" : "S3CR"})", R"(a|{"n":1,"accessToken" : ***)"},
    {R"(a|{\"secret\":\"S3CR\"})", R"(a|{\"secret\":***)"},
    {"a|<password>S3CR</password>", "a|<password>***"},
    {"a|set|aws_secret_access_key|S3CR", "a|set|aws_secret_access_key|***"},
    {"sh|-c|job.sh --password S3CR", "sh|-c|job.sh --password ***"},
    {"a|create user b identified by 'S3CR'", "a|create user b identified ***"},
    {"a|ghp_S3CRS3CRS3CRS3CRS3CR|x", "a|***|x"},
    {"a|--password|--S3CR|x|--token|--S3CR", "a|--password|***|x|--token|***"},
    {"a|--password|--token|S3CR|x", "a|--password|***|***|x"},
    {"a|--with-password|S3CR|--use-token|S3CR", "a|--with-password|***|--use-token|***"},
    {"a|--login|bob:S3CR|--db-user=bob:S3CR", "a|--login|bob:***|--db-user=bob:***"},
    {"a|--dsn|bob/S3CR@orcl|userid=bob/S3CR@//h/x", "a|--dsn|bob/***@orcl|userid=bob/***@//h/x"},
    {"a|--pin|1234|--pat=S3CR|GITHUB_PAT=S3CR", "a|--pin|***|--pat=***|GITHUB_PAT=***"},
    {"a|--header=X-Session: S3CR", "a|--header=X-Session: ***"},
    {"a|AUTH|bob|S3CR|x|token|S3CR", "a|AUTH|***|***|x|token|***"},
    {"a|auth|S3CR|AUTH|S3CR", "a|auth|***|***|***"},
    {"a|--user|default|on|>S3CR|~*", "a|--user|default|on|>***|~*"},
    {"a|acl setuser bob on >S3CR", "a|acl setuser bob on >***"},
    {"a|--pkey|S3CR|--primary-key|S3CR|-p|S3/CR+x", "a|--pkey|***|--primary-key|***|-p|***"},
};

} // namespace

TEST_CASE("Secrets in a command become stars", "[secrets]") {
  for (const auto &[Given, Shown] : Commands) {
    CHECK(hidden(Given) == Shown);
    CHECK(hidden(Shown) == Shown);
  }
}

TEST_CASE("A variable or a note is withheld if it holds what a command would hide", "[secrets]") {
  for (const auto &[Given, Shown] : Commands) {
    std::string Line = Given;
    std::replace(Line.begin(), Line.end(), '|', ' ');
    INFO(Line);
    CHECK(mayBeSecret("env.SLURM_SUBMIT_LINE", Line));
    CHECK(mayBeSecret("note.launch", Line));
  }
  for (const char *Name : {"env.NCCL_TOKENID", "env.OMPI_MCA_orte_precondition_transports",
                           "note.db_pass", "note.APIKEY", "note.cookies"})
    CHECK(mayBeSecret(Name, "x"));
  for (const char *Name :
       {"env.I_MPI_PIN", "env.MPICH_SMP_BYPASS", "note.passes", "note.author", "note.keys"})
    CHECK_FALSE(mayBeSecret(Name, "3"));
  CHECK_FALSE(mayBeSecret("env.UCX_IB_PKEY", "0x8001"));
  CHECK(mayBeSecret("env.SLURM_PKEY", "MIIEvQIBADANBg"));
  CHECK_FALSE(mayBeSecret("env.LD_LIBRARY_PATH", "lib:/opt/a:/opt/gcc@12/lib"));
}

TEST_CASE("Ordinary commands stay as they are", "[secrets]") {
  for (const char *Command : {
           "a|-p|8080|-p8080|-p|127.0.0.1:80:80/tcp|-p|0.5|-p|4x4|-p|./out|-p|params.in|-p|-v|-p",
           "cc|-pthread|-pedantic-errors|-pipe|-pg|-pie|-print-file-name=x|-pc_type|ilu|-parallel",
           "a|--keys|100|--passes=3|--max-tokens=4k|--keyframes|3|--author|bob|--bypass|cache",
           "a|--password-file|/etc/p|--key-size=32|--no-auth|in.dat|--auth|--verbose",
           "a|-p|data/mesh.h5|-p|in.mtx|-p1e-3|-p|2.5E+10|--precondition|jacobi|--sort-key|name",
           "a|--pin-threads|4|--cpu-pin|0-3|--pattern|x|--path|y|opt/spack/gcc@12|sort <in >out",
           "a|http://auth:8080/x|http://[::1]:80/|https://h/pkg@1.2|bob@host:dir|file:///a",
           "passwd|bob|-u|1000:1000|--user|bob|--filter=Token::next|key|value|secrets.txt|out",
       })
    CHECK(hidden(Command) == Command);
}

TEST_CASE("Hiding never lengthens any text", "[secrets]") {
  const char *Pieces[] = {"|", " ", "-p", "-u",  "--", "key", "=",    ":",    "://",
                          "@", "a", "1",  "%3d", "/",  ">",   "auth", "user", "-token"};
  std::mt19937 Chance(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Text;
    for (size_t Count = Chance() % 10; Count != 0; --Count)
      Text += Pieces[Chance() % std::size(Pieces)];
    std::string Shown = hidden(Text);
    INFO(Text);
    REQUIRE(Shown.size() <= Text.size());
    REQUIRE(std::count(Shown.begin(), Shown.end(), '|') ==
            std::count(Text.begin(), Text.end(), '|'));
  }
}
