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
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Script;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.cql.text.CqlTokenizer;
import weir.cql.text.NestingLimit;
import weir.cql.text.ParsableTokenSequence;
import weir.cql.text.ScriptSourceText;
import weir.cql.text.UnsupportedKeywords;
import weir.cql.tree.StatementTreeBuilder;
import weir.cql.tree.TermTreeBuilder;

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
        var source = ScriptSourceText.ofFile(script.name(), script.text());
        var trees = new StatementTreeBuilder(source, settings);
        var statements = new ArrayList<Statement>();
        var problems = new ArrayList<Problem>();
        var nesting = NestingLimit.of(settings);
        for (List<Token> tokens : CqlTokenizer.statements(source)) {
            try {
                var statementTokens = statementOf(source, tokens, settings);
                Statement statement = nesting.statement(statementTokens, parsed -> {
                    if (!settings.has(STORED) && !PlanVersionSetting.parsesAsVersion1(settings)) {
                        UnsupportedKeywords.refuseAsAliases(statementTokens, parsed);
                    }
                    return trees.statement(parsed.statement());
                });
                statements.add(statement);
                if (statement instanceof Statement.Setting setting
                        && setting.entry().key().equalsIgnoreCase(MAX_NESTING.name())) {
                    nesting = NestingLimit.of(settings.with(setting.entry()));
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

    /** A stored script may have aliases that have since become keywords. */
    private static ParsableTokenSequence<CqlParser.WholeStatementContext> statementOf(
            ScriptSourceText source, List<Token> tokens, Options settings) {
        var current = new ParsableTokenSequence<>(source, tokens, CqlParser::wholeStatement);
        return PlanVersionSetting.parsesAsVersion1(settings) || (settings.has(STORED) && !current.fits())
                ? new ParsableTokenSequence<>(source, CqlTokenizer.withKeywordsOfVersion1(tokens), current.rule())
                : current;
    }

    @Override
    public Term parseExpression(String text, Place start, Options settings) {
        var source = new ScriptSourceText(text, start);
        var statementTokens = new ParsableTokenSequence<>(source, CqlTokenizer.all(source), CqlParser::wholeExpression);
        return NestingLimit.of(settings)
                .term(statementTokens, parsed -> new TermTreeBuilder(source, settings).term(parsed.expression()));
    }
}
