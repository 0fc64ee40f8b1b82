//! Tokens to syntax. From loosest to tightest: `or`, `and`, `not`, comparisons, `+ -`, `* /`,
//! a sign, dots.

use super::lex::{self, Token, TokenKind, is_unit};
use super::syntax::Form;
use super::{Arithmetic, Comparison, Parameters, Problem, Span, Step, Syntax};

const DEEPEST: usize = 64;

type Parsed = Result<Syntax, Problem>;

pub(super) fn parse(text: &str, parameters: &dyn Parameters) -> Parsed {
    let mut parser = Parser { text, tokens: lex::tokens(text, parameters)?, at: 0, depth: 0 };
    let syntax = parser.or()?;
    match parser.peek() {
        TokenKind::End => Ok(syntax),
        TokenKind::Symbol("+-") => {
            Err(parser.unexpected("an operator").help("`+-` goes with `~=`"))
        }
        _ => Err(parser.unexpected("an operator")),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    at: usize,
    depth: usize,
}

impl Parser<'_> {
    fn ahead(&self, count: usize) -> &Token {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &TokenKind {
        &self.ahead(0).kind
    }

    /// The syntax that runs from `start` to the last token taken.
    fn since(&self, start: Span, form: Form) -> Syntax {
        Syntax { form, span: start.to(self.tokens[self.at - 1].span) }
    }

    fn is(&self, wanted: &str) -> bool {
        match self.peek() {
            TokenKind::Symbol(symbol) => *symbol == wanted,
            TokenKind::Word(word) => word.eq_ignore_ascii_case(wanted),
            _ => false,
        }
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let found = self.is(wanted);
        self.at += usize::from(found);
        found
    }

    fn eat_one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(symbol, _)| self.eat(symbol)).map(|(_, meaning)| *meaning)
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let Token { kind, span } = self.ahead(0);
        let message = match kind {
            TokenKind::End if self.at == 0 => "the expression is empty".to_owned(),
            TokenKind::End => format!("the expression ends where {wanted} is wanted"),
            _ => format!("{wanted} is wanted here, not `{}`", &self.text[span.start..span.end]),
        };
        Problem::new(*span, message)
    }

    fn descend(&mut self) -> Result<(), Problem> {
        self.depth += 1;
        if self.depth > DEEPEST {
            let message =
                format!("this is {} levels of nesting; the limit is {DEEPEST}", self.depth);
            return Err(Problem::new(self.ahead(0).span, message));
        }
        Ok(())
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed {
        self.descend()?;
        let syntax = parse(self);
        self.depth -= 1;
        syntax
    }

    fn or(&mut self) -> Parsed {
        self.chain(&[("or", ())], Self::and, |_, operands| Form::Or(operands))
    }

    fn and(&mut self) -> Parsed {
        self.chain(&[("and", ())], Self::not, |_, operands| Form::And(operands))
    }

    fn sum(&mut self) -> Parsed {
        let table = [("+", Arithmetic::Add), ("-", Arithmetic::Subtract)];
        self.chain(&table, Self::product, Form::Arithmetic)
    }

    fn product(&mut self) -> Parsed {
        let table = [("*", Arithmetic::Multiply), ("/", Arithmetic::Divide)];
        self.chain(&table, Self::signed, Form::Arithmetic)
    }

    fn chain<T: Copy>(
        &mut self,
        table: &[(&str, T)],
        operand: fn(&mut Self) -> Parsed,
        form: fn(Vec<T>, Vec<Syntax>) -> Form,
    ) -> Parsed {
        let start = self.ahead(0).span;
        let first = operand(self)?;
        if !table.iter().any(|(symbol, _)| self.is(symbol)) {
            return Ok(first);
        }
        let (mut operators, mut operands) = (Vec::new(), vec![first]);
        while let Some(operator) = self.eat_one_of(table) {
            operators.push(operator);
            operands.push(operand(self)?);
        }
        Ok(self.since(start, form(operators, operands)))
    }

    fn not(&mut self) -> Parsed {
        let start = self.ahead(0).span;
        // Something may be called `not`: then no value follows it.
        let is_name =
            matches!(self.ahead(1).kind, TokenKind::Symbol(it) if !matches!(it, "(" | "[" | "-"));
        if is_name || !self.eat("not") {
            return self.comparison();
        }
        let operand = self.nested(Self::not)?;
        Ok(self.since(start, Form::Not(Box::new(operand))))
    }

    fn comparison(&mut self) -> Parsed {
        let start = self.ahead(0).span;
        let left = self.sum()?;
        let Some(comparison) = self.eat_one_of(&Comparison::SYMBOLS) else { return Ok(left) };
        let mut operands = vec![left, self.sum()?];
        if comparison == Comparison::Near && self.eat("+-") {
            operands.push(self.sum()?);
        }
        if Comparison::SYMBOLS.iter().any(|(symbol, _)| self.is(symbol)) {
            let problem = Problem::new(self.ahead(0).span, "comparisons can't be chained");
            return Err(problem.help("join two with `and`: `a < b and b < c`"));
        }
        Ok(self.since(start, Form::Compare(comparison, operands)))
    }

    fn signed(&mut self) -> Parsed {
        let start = self.ahead(0).span;
        if self.eat("+") {
            return self.nested(Self::signed);
        }
        if !self.eat("-") {
            return self.path();
        }
        let operand = self.nested(Self::signed)?;
        Ok(self.since(start, Form::Negate(Box::new(operand))))
    }

    fn path(&mut self) -> Parsed {
        let start = self.ahead(0).span;
        let is_word = match self.peek() {
            TokenKind::Word(_) => true,
            TokenKind::Numeral(_) | TokenKind::Quoted(_) => {
                self.ahead(1).kind == TokenKind::Symbol(".")
            }
            _ => false,
        };
        let (head, mut steps) = match is_word {
            true => (None, vec![self.step()?]),
            false => (Some(self.value()?), Vec::new()),
        };
        // Each step holds the one before it, so steps count as nesting.
        let depth = self.depth;
        while self.eat(".") {
            if steps.len() > 2 {
                self.descend()?;
            }
            steps.push(self.step()?);
        }
        self.depth = depth;
        Ok(match head {
            Some(value) if steps.is_empty() => value,
            head => self.since(start, Form::Path(head.map(Box::new), steps)),
        })
    }

    fn step(&mut self) -> Result<Step, Problem> {
        let Token {
            kind: TokenKind::Word(word) | TokenKind::Numeral(word) | TokenKind::Quoted(word),
            span,
        } = self.ahead(0)
        else {
            return Err(self.unexpected("a name"));
        };
        let (mut word, mut span) = (word.clone(), *span);
        self.at += 1;
        while self.eat("[") {
            let index = match self.peek() {
                TokenKind::Numeral(digits) => digits.parse::<u64>().ok(),
                _ => None,
            };
            word = format!("{word}[{}]", index.ok_or_else(|| self.unexpected("a whole number"))?);
            self.at += 1;
            span = span.to(self.close("]")?);
        }
        let arguments = if self.eat("(") { Some(self.list(")")?) } else { None };
        Ok(Step { word, span, arguments, whole: span.to(self.tokens[self.at - 1].span) })
    }

    fn close(&mut self, bracket: &str) -> Result<Span, Problem> {
        let span = self.ahead(0).span;
        match self.peek() {
            TokenKind::End => Err(self
                .unexpected(&format!("`{bracket}`"))
                .help("inside `{…}` or `[…]` a comma splits an expression: put quotes round it")),
            _ if self.is(bracket) => {
                self.at += 1;
                Ok(span)
            }
            _ => Err(self.unexpected(&format!("`{bracket}`"))),
        }
    }

    fn list(&mut self, bracket: &str) -> Result<Vec<Syntax>, Problem> {
        let mut items = Vec::new();
        while !self.is(bracket) {
            items.push(self.nested(Self::or)?);
            if !self.eat(",") {
                break;
            }
        }
        self.close(bracket)?;
        Ok(items)
    }

    fn value(&mut self) -> Parsed {
        let Token { kind, span } = self.ahead(0).clone();
        let form = match kind {
            TokenKind::Symbol("(") => {
                self.at += 1;
                let inside = self.nested(Self::or)?;
                self.close(")")?;
                return Ok(inside);
            }
            TokenKind::Symbol("[") => {
                self.at += 1;
                Form::Point(self.list("]")?)
            }
            TokenKind::Quoted(text) => {
                self.at += 1;
                Form::Quoted(text)
            }
            TokenKind::Numeral(text) => self.numeral(text, span)?,
            _ => return Err(self.unexpected("a value")),
        };
        Ok(self.since(span, form))
    }

    fn numeral(&mut self, mut text: String, mut span: Span) -> Result<Form, Problem> {
        self.at += 1;
        if let Token { kind: TokenKind::Word(unit), span: end } = self.ahead(0)
            && is_unit(unit)
        {
            (text, span) = (format!("{text} {unit}"), span.to(*end));
            self.at += 1;
        }
        match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Form::Number(number, text)),
            Ok(_) => Err(Problem::new(span, format!("the number {text} is not finite"))),
            Err(_) => match text.parse() {
                Ok(time) => Ok(Form::Time(time, text)),
                Err(error) => Err(Problem::new(span, format!("`{text}` can't be read: {error}"))),
            },
        }
    }
}
