//! `gordian check`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::answers;
use super::exit::{Error, Exit};
use super::naming::{InstanceArgs, Named};
use super::session::Session;
use super::summary::Summary;
use crate::puzzle::{Claim, InputError, Judgement, Source};

const EXAMPLES: &str = "\
Examples:
  gordian check queens --answer '4 2 7 3 6 8 5 1'
  gordian check hanging rule='A or B' --answer ABab
  gordian solve puzzle.json | gordian check puzzle.json";

/// Judge an answer by the puzzle's rule alone, and name what is wrong
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    /// The answer, as typed or as `solve` prints it [default: standard input]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
    /// Draw the answer in this file, with its faults marked
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, session: &Session) -> Result<Exit, Error> {
        let instances = self.instance.load()?;
        let source = self.answer_text(session)?;
        let mut groups = answers::split(&source);
        if instances.len() == 1 {
            groups = vec![groups.concat()];
        } else if source.text().trim().is_empty() {
            groups = vec![groups.concat(); instances.len()];
        } else if groups.len() != instances.len() {
            let error =
                InputError::new(format!("there are {} instances, but answers to {}", instances.len(), groups.len()));
            return Err(error
                .help("end each instance's answer with a line that says `solved`, as `solve` does")
                .into());
        }
        let mut groups = groups.into_iter();
        session.each(instances, |named| self.judge(session, named, &groups.next().unwrap_or_default()))
    }

    fn answer_text(&self, session: &Session) -> Result<Source, InputError> {
        match &self.answer {
            Some(text) => Ok(Source::new("--answer", text)),
            None if self.instance.reads_standard_input() => Ok(Source::new("--answer", "")),
            None => {
                if io::stdin().is_terminal() {
                    session.out().remark("Type the answer, then Ctrl-D on a line of its own.");
                }
                Source::open(Path::new("-"))
            }
        }
    }

    /// Judges each claim up to the first that is not valid.
    fn judge(&self, session: &Session, mut named: Named, claims: &[Claim]) -> Result<Exit, Error> {
        let Some(first) = claims.first() else { return Err(Error::usage("the input holds no answer to check")) };
        (named.family.infer)(&mut named.instance, first)?;
        let job = session.start(named)?;
        let mut judged = 1;
        let mut judgement = job.puzzle.judge(first, &job.control)?;
        while judgement.verdict == Some(Ok(())) && judged < claims.len() {
            judgement = job.puzzle.judge(&claims[judged], &job.control)?;
            judged += 1;
        }
        let Judgement { answer, verdict } = judgement;
        let several = claims.len() > 1;
        let summary = match verdict {
            None => Summary::unknown().saying("stopped before it was settled"),
            Some(Ok(())) if several => {
                Summary::new("valid", Exit::Yes).saying(format!("all {judged} answers")).with("answers", judged)
            }
            Some(Ok(())) => match job.puzzle.score(&answer) {
                Some(score) => Summary::new("valid", Exit::Yes)
                    .saying(job.puzzle.describe_score(score, None))
                    .with("objective", score),
                None => Summary::new("valid", Exit::Yes),
            },
            Some(Err(fault)) => {
                let fault = if several { format!("answer {judged}: {fault}") } else { fault.0 };
                Summary::new("invalid", Exit::No).saying(&fault).with("fault", fault)
            }
        };
        let remarks = if several { Vec::new() } else { job.puzzle.remarks(&answer) };
        if !job.out().is_json() {
            remarks.iter().for_each(|remark| job.out().line(remark));
        }
        let exit = job.finish(summary.with("remarks", (!remarks.is_empty()).then_some(remarks)));
        job.draw(self.svg.as_deref(), Some(&answer))?;
        Ok(exit)
    }
}
