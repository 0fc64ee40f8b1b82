//! Text to tokens. Parameters are replaced here, so one may stand wherever a word or value can.

use std::collections::BTreeMap;

use super::{Problem, Span};
use crate::words::word_length;

const MOST_TOKENS: usize = 1_000_000;
const DEEPEST_PARAMETER: usize = 16;

/// Longest first, so that `<=` is never read as `<`.
const SYMBOLS: [&str; 18] = [
    "==", "!=", "<=", ">=", "~=", "+-", "<", ">", "+", "-", "*", "/", "(", ")", "[", "]", ",", ".",
];

/// What each `$name` stands for. `()` has none.
pub trait Parameters {
    /// The parameter's value, written as an expression would write it: `5 ticks`, `[2, 8]`.
    fn text(&self, name: &str) -> Option<String>;

    /// Every parameter's name, for suggestions.
    fn names(&self) -> Vec<String>;
}

impl Parameters for () {
    fn text(&self, _: &str) -> Option<String> {
        None
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

impl<const N: usize> Parameters for [(&str, &str); N] {
    fn text(&self, name: &str) -> Option<String> {
        self.iter().find(|(key, _)| *key == name).map(|(_, text)| (*text).to_owned())
    }

    fn names(&self) -> Vec<String> {
        self.iter().map(|(name, _)| (*name).to_owned()).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TokenKind {
    Word(String),
    /// Digits, with their unit if it is joined to them.
    Numeral(String),
    Quoted(String),
    Symbol(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
}

/// Each parameter that the text mentions, itself or through other parameters, with its text if it
/// has one.
pub(crate) fn mentioned(
    text: &str,
    text_of: impl Fn(&str) -> Option<String>,
) -> BTreeMap<String, Option<String>> {
    let names = |text: &str| -> Vec<String> {
        text.split('$').skip(1).map(|rest| rest[..word_length(rest)].to_owned()).collect()
    };
    let (mut found, mut open) = (BTreeMap::new(), names(text));
    while let Some(name) = open.pop() {
        found
            .entry(name)
            .or_insert_with_key(|name| text_of(name).inspect(|text| open.extend(names(text))));
    }
    found
}

pub(super) fn is_unit(word: &str) -> bool {
    ["s", "ms", "sec", "secs", "second", "seconds", "tick", "ticks"]
        .iter()
        .any(|unit| word.eq_ignore_ascii_case(unit))
}

/// The length of the number or time that starts the text, unless it is only the start of a name.
fn numeral_length(text: &str) -> Option<usize> {
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(0);
    let has_point = text[end..].starts_with('.') && word_length(&text[end + 1..]) == 0;
    if has_point && end > 0 || text[end..].starts_with('.') && digits(end + 1) > end + 1 {
        end = digits(end + 1);
    }
    if end == 0 {
        return None;
    }
    if text[end..].starts_with(['e', 'E']) {
        let first = end + 1 + usize::from(text[end + 1..].starts_with(['+', '-']));
        if digits(first) > first {
            end = digits(first);
        }
    }
    let whole_word = word_length(text);
    let suffix = &text[end..end + word_length(&text[end..])];
    let is_name = whole_word > end && !is_unit(suffix);
    (!is_name).then_some(end + suffix.len())
}

pub(super) fn tokens(text: &str, parameters: &dyn Parameters) -> Result<Vec<Token>, Problem> {
    let mut lexer = Lexer { parameters, tokens: Vec::new() };
    lexer.read(text, None, 0)?;
    let end = text.trim_end().len();
    lexer.tokens.push(Token { kind: TokenKind::End, span: Span { start: end, end } });
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    parameters: &'a dyn Parameters,
    tokens: Vec<Token>,
}

impl Lexer<'_> {
    /// The tokens of a parameter's text all take the span of the `$name` that they stand for.
    fn read(&mut self, text: &str, stands_for: Option<Span>, depth: usize) -> Result<(), Problem> {
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let start = text.len() - rest.len();
            let span = |length| stands_for.unwrap_or(Span { start, end: start + length });
            if self.tokens.len() >= MOST_TOKENS {
                return Err(Problem::new(span(0), "the expression has over 1,000,000 parts"));
            }
            let length = if let Some(name) = rest.strip_prefix('$') {
                let name = &name[..word_length(name)];
                self.substitute(name, span(name.len() + 1), depth)?;
                name.len() + 1
            } else {
                let (kind, length) = self.token(rest).ok_or_else(|| stray(rest, span))?;
                self.tokens.push(Token { kind, span: span(length) });
                length
            };
            rest = rest[length..].trim_start();
        }
        Ok(())
    }

    fn token(&self, text: &str) -> Option<(TokenKind, usize)> {
        let last = self.tokens.last().map(|token| &token.kind);
        let follows_value = match last {
            Some(TokenKind::Word(word)) => {
                !["and", "or", "not"].contains(&&*word.to_ascii_lowercase())
            }
            Some(TokenKind::Symbol(symbol)) => matches!(*symbol, ")" | "]"),
            _ => false,
        };
        let is_member =
            last == Some(&TokenKind::Symbol(".")) || follows_value && text.starts_with('.');
        if let Some(length) = numeral_length(text).filter(|_| !is_member) {
            return Some((TokenKind::Numeral(text[..length].to_owned()), length));
        }
        if let length @ 1.. = word_length(text) {
            return Some((TokenKind::Word(text[..length].to_owned()), length));
        }
        if let Some(quote @ ('"' | '\'')) = text.chars().next() {
            let (inside, _) = text[1..].split_once(quote)?;
            return Some((TokenKind::Quoted(inside.to_owned()), inside.len() + 2));
        }
        let symbol = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol))?;
        Some((TokenKind::Symbol(symbol), symbol.len()))
    }

    fn substitute(&mut self, name: &str, span: Span, depth: usize) -> Result<(), Problem> {
        let Some(text) = self.parameters.text(name) else {
            let problem = Problem::new(span, format!("there is no parameter called `{name}`"));
            return Err(match name.split_once('-') {
                Some((first, _)) if self.parameters.text(first).is_some() => {
                    problem.help("minus needs a space on each side")
                }
                _ => {
                    problem.help("declare it under `params`").suggest(name, self.parameters.names())
                }
            });
        };
        if depth == DEEPEST_PARAMETER {
            return Err(Problem::new(span, format!("the parameter `{name}` refers to itself")));
        }
        let first = self.tokens.len();
        self.read(&text, Some(span), depth + 1)?;
        // Brackets keep `2 * $n` right when `n` is `1 + 1`.
        if self.tokens.len() - first > 1 {
            self.tokens.insert(first, Token { kind: TokenKind::Symbol("("), span });
            self.tokens.push(Token { kind: TokenKind::Symbol(")"), span });
        }
        Ok(())
    }
}

fn stray(text: &str, span: impl Fn(usize) -> Span) -> Problem {
    let character = text.chars().next().unwrap_or(' ');
    let message = format!("`{}` means nothing in an expression", character.escape_debug());
    let problem = Problem::new(span(character.len_utf8()), message);
    let meant = match character {
        '"' | '\'' => return Problem::new(span(1), "this quote is never closed"),
        '=' => "==",
        '&' => "and",
        '|' => "or",
        '!' => "not",
        '~' | '≈' => "~=",
        '±' => "+-",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '−' | '–' => "-",
        '×' => "*",
        _ => return problem,
    };
    problem.help(format!("did you mean `{meant}`?"))
}
