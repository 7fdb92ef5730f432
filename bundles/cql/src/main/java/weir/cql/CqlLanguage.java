package weir.cql;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.osgi.service.component.annotations.Component;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.api.syntax.Language;
import weir.api.syntax.PlanAs;
import weir.api.syntax.Script;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.ForeignWords;
import weir.cql.text.Nesting;
import weir.cql.text.Phrase;
import weir.cql.text.Source;
import weir.cql.text.Words;
import weir.cql.tree.Statements;
import weir.cql.tree.Terms;

/** The continuous query language: SQL with windows. */
@Component(service = Language.class, property = "language=cql")
public final class CqlLanguage implements Language {
    private static final int MOST_PROBLEMS = 100;

    @Override
    public Description describe() {
        return Description.of("cql", "SQL with windows over streams").reading(MAX_NESTING);
    }

    @Override
    public List<Statement> parse(Script script, Options settings) {
        var source = Source.ofFile(script.name(), script.text());
        var trees = new Statements(source, settings);
        var statements = new ArrayList<Statement>();
        var problems = new ArrayList<Problem>();
        var nesting = Nesting.of(settings);
        for (List<Token> tokens : Words.statements(source)) {
            try {
                var phrase = new Phrase<>(source, tokens, CqlParser::wholeStatement);
                Statement statement = nesting.statement(phrase, parsed -> {
                    if (!settings.has(STORED) && !PlanAs.isVersion1(settings)) {
                        ForeignWords.refuseAsAliases(phrase, parsed);
                    }
                    return trees.statement(parsed.statement());
                });
                statements.add(statement);
                if (statement instanceof Statement.Setting setting
                        && setting.entry().key().equalsIgnoreCase(MAX_NESTING.name())) {
                    nesting = Nesting.of(settings.with(setting.entry()));
                }
            } catch (ScriptException wrong) {
                problems.addAll(wrong.problems());
            }
            if (problems.size() >= MOST_PROBLEMS) {
                break;
            }
        }
        if (!problems.isEmpty()) {
            throw new ScriptException(problems);
        }
        return List.copyOf(statements);
    }

    @Override
    public Term parseExpression(String text, Place start, Options settings) {
        var source = new Source(text, start);
        var phrase = new Phrase<>(source, Words.all(source), CqlParser::wholeExpression);
        return Nesting.of(settings).term(phrase, parsed -> new Terms(source, settings).term(parsed.expression()));
    }
}
