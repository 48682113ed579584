//! As much of Gherkin as the TCK's feature files use.

#[derive(Clone, Default)]
pub struct Step {
    /// What follows `Given`, `When`, `Then` or `And`.
    pub text: String,
    pub block: String,
    pub table: Vec<Vec<String>>,
}

#[derive(Clone, Default)]
pub struct Scenario {
    pub name: String,
    pub steps: Vec<Step>,
}

/// The scenarios of a feature, with one for each example of an outline.
pub fn scenarios(feature: &str) -> Vec<Scenario> {
    let (mut written, mut lines) = (vec![Scenario::default()], feature.lines().map(str::trim));
    while let Some(line) = lines.next() {
        let steps = &mut written.last_mut().unwrap().steps;
        match line.split_once(' ').unwrap_or((line, "")) {
            ("Scenario" | "Scenario:", name) => {
                written.push(Scenario { name: name.into(), steps: written[0].steps.clone() })
            }
            ("Given" | "When" | "Then" | "And", text) | (text @ "Examples:", _) => {
                steps.push(Step { text: text.trim().into(), ..Step::default() });
            }
            ("\"\"\"", _) => {
                steps.last_mut().unwrap().block =
                    Vec::from_iter(lines.by_ref().take_while(|line| *line != "\"\"\"")).join("\n");
            }
            _ if line.starts_with('|') => steps.last_mut().unwrap().table.push(cells(line)),
            _ => {}
        }
    }
    written.into_iter().skip(1).flat_map(examples).collect()
}

fn cells(line: &str) -> Vec<String> {
    let (mut cells, mut characters) = (vec![String::new()], line.chars().skip(1));
    while let Some(character) = characters.next() {
        let cell = cells.last_mut().unwrap();
        match character {
            '|' => cells.push(String::new()),
            '\\' => match characters.next().unwrap() {
                escaped @ ('|' | '\\') => cell.push(escaped),
                other => cell.extend(['\\', other]),
            },
            other => cell.push(other),
        }
    }
    cells.pop();
    cells.iter().map(|cell| cell.trim().into()).collect()
}

fn examples(mut outline: Scenario) -> Vec<Scenario> {
    let Some(Step { table, .. }) = outline.steps.pop_if(|step| step.text == "Examples:") else { return vec![outline] };
    let example = |values: &Vec<String>| {
        let mut scenario = outline.clone();
        for step in &mut scenario.steps {
            for text in [&mut step.text, &mut step.block].into_iter().chain(step.table.iter_mut().flatten()) {
                table[0].iter().zip(values).for_each(|(name, value)| *text = text.replace(&format!("<{name}>"), value));
            }
        }
        scenario
    };
    table[1..].iter().map(example).collect()
}
