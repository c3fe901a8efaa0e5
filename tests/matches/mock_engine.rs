//! An instant engine for testing the referee, with any fault on request. It needs only `std`.
//!
//! Arguments are `NAME` or `NAME=VALUE`:
//! - `style=line` fills a straight line, which beats the default of taking the first empty cell;
//!   `style=random` plays by a hash of the game.
//! - `fault=KIND` misbehaves at each `genmove` for Black, or at the command `at=WORDS`.
//! - `refuse=WORDS` fails commands that begin so; `list=NAMES` adds to `list_commands`.
//! - `swap=WORD` answers that to a lone black stone; `think=MS` slows each move.
//! - `noisy` adds a banner, graphics, CRLF and megabytes on stderr; `mohex` is strict on clocks.
//! - The command `param_hein skill N` turns `style=line` on from N = 50, and off below that.
//! - `log=FILE` appends `start PID` and every command.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::time::Duration;

fn option(name: &str) -> Option<String> {
    std::env::args().skip(1).find_map(|argument| {
        let (key, value) = argument.split_once('=').unwrap_or((&argument, ""));
        (key == name).then(|| value.to_owned())
    })
}

fn log(line: &str) -> io::Result<()> {
    let Some(path) = option("log") else { return Ok(()) };
    let mut file = std::fs::File::options().create(true).append(true).open(path)?;
    file.write_all(format!("{line}\n").as_bytes())
}

fn misbehave(kind: &str) -> io::Result<String> {
    let flood = |mut stream: Box<dyn Write>, text: &str| -> io::Result<String> {
        let block = text.repeat(8192);
        loop {
            stream.write_all(block.as_bytes())?;
        }
    };
    match kind {
        "crash" => {
            eprintln!("out of cheese");
            std::process::exit(3)
        }
        "hang" => loop {
            std::thread::park();
        },
        "flood-line" => flood(Box::new(io::stdout()), "xxxxxxxx"),
        "flood-stderr" => flood(Box::new(io::stderr()), "chatter\n"),
        "flood-reply" => flood(Box::new(io::stdout()), "= a1\n"),
        reply => Ok(reply.to_owned()),
    }
}

#[derive(Default)]
struct Board {
    width: usize,
    height: usize,
    stones: Vec<String>,
    is_skilled: bool,
}

impl Board {
    fn choose(&mut self, color: &str) -> String {
        let (width, area) = (self.width, self.width * self.height);
        let mut hasher = DefaultHasher::new();
        self.stones.hash(&mut hasher);
        let start = hasher.finish() as usize % area;
        let style =
            if self.is_skilled { "line".to_owned() } else { option("style").unwrap_or_default() };
        let place = |step: usize| match (style.as_str(), color) {
            ("line", "b") => step % self.height * width + (width - 1 - step / self.height),
            ("line", _) => area - 1 - step,
            ("random", _) => (start + step) % area,
            // Along the own edge, which gains nothing.
            (_, "b") => step,
            _ => step % self.height * width + step / self.height,
        };
        let name =
            |index| format!("{}{}", (b'a' + (index % width) as u8) as char, index / width + 1);
        let cell = (0..area).map(place).map(name).find(|cell| !self.stones.contains(cell));
        self.stones.extend(cell.clone());
        cell.unwrap_or_else(|| "resign".to_owned())
    }

    fn answer(&mut self, line: &str) -> Result<String, &'static str> {
        let number = |word: &str| word.parse::<usize>().map_err(|_| "not a whole number");
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["list_commands"] => {
                return Ok(format!("genmove\n{}", option("list").unwrap_or("play".to_owned())));
            }
            ["boardsize", side] => (self.width, self.height) = (number(side)?, number(side)?),
            ["boardsize", width, height] => {
                *self =
                    Board { width: number(width)?, height: number(height)?, ..Board::default() };
            }
            ["param_hein", "skill", skill] => self.is_skilled = number(skill)? >= 50,
            ["clear_board"] => self.stones.clear(),
            ["play", _, cell] if self.stones.iter().any(|it| it == cell) => return Err("occupied"),
            ["play", _, cell] => self.stones.push(cell.to_owned()),
            ["genmove", color] => {
                let think = option("think").map_or(Ok(0), |ms| number(&ms))?;
                std::thread::sleep(Duration::from_millis(think as u64));
                let swap = option("swap").filter(|_| color == "w" && self.stones.len() == 1);
                return Ok(swap.unwrap_or_else(|| self.choose(color)));
            }
            ["time_left", _, _, _] if option("mohex").is_some() => return Err("too many words"),
            _ => {}
        }
        Ok(String::new())
    }
}

fn main() -> io::Result<()> {
    log(&format!("start {}", std::process::id()))?;
    let noisy = option("noisy").is_some();
    let say = |text: String| {
        let text = if noisy { text.replace('\n', "\r\n") } else { text };
        io::stdout().write_all(text.as_bytes())
    };
    if noisy {
        say("=== mock 1.0 ===\n\nready\n".to_owned())?;
        io::stderr().write_all(&vec![0xff; 4 << 20])?;
    }
    let mut board = Board::default();
    for line in io::stdin().lines() {
        let line = line?;
        log(&line)?;
        if noisy {
            say("gogui-gfx:\nuct\nVAR B a1\nTEXT thinking\n\n".to_owned())?;
        }
        let at = option("at").unwrap_or("genmove b".to_owned());
        let reply = match option("fault").filter(|_| line.starts_with(&at)) {
            Some(kind) => Ok(misbehave(&kind)?),
            None if option("refuse").is_some_and(|words| line.starts_with(&words)) => Err("no"),
            None => board.answer(&line),
        };
        say(reply.map_or_else(|why| format!("? {why}\n\n"), |text| format!("= {text}\n\n")))?;
        if line == "quit" {
            break;
        }
    }
    Ok(())
}
