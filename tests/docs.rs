//! The console examples in the README and the manual are run, and must print what they show.

// The examples speak of the default build, which has CaDiCaL.
#[cfg(feature = "cadical")]
#[test]
fn examples_print_what_the_docs_show() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
