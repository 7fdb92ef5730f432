package weir.engine.planner.secret;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.operator.Loss;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/**
 * The secrets among the options that a session has read. Every text that leaves the session passes through it, so no plug-in or library
 * needs to mind what it quotes. A variable's value becomes its {@code ${KEY}}, and any other secret three stars. Any thread may call it.
 */
public final class SessionSecretRedactor {
    private static final String STARS = "***";
    private static final Pattern QUOTED = Pattern.compile("(?<=')[^']{3,}?(?=(\\.\\.\\.)?')");

    /** A shorter secret is hidden only in quotes, or every such number and word would be. */
    private static final int SHORTEST_UNQUOTED = 4;

    /** A shorter one is hidden only as a whole word. */
    private static final int SHORTEST_WITHIN_WORD = 8;

    private static final int MOST_CAUSES = 20;

    /** What stands for each, by its text in lower case. */
    private final Map<String, String> replacements = new HashMap<>();

    /** The values of the variables on each line of a script, in lower case. */
    private final Map<Place, Set<String>> variables = new HashMap<>();

    private @Nullable Pattern anySecret;

    /** One that knows the same, and learns by itself from then on. */
    public synchronized SessionSecretRedactor copy() {
        var copy = new SessionSecretRedactor();
        copy.replacements.putAll(replacements);
        variables.forEach((line, values) -> copy.variables.put(line, new HashSet<>(values)));
        return copy;
    }

    /** @param option with its variables filled in */
    public synchronized void learn(Options.Entry option) {
        SecretDetector.of(option.key(), option.value()).forEach(part -> add(part, STARS));
    }

    public synchronized void learnVariable(String key, String value, Place used) {
        add(value.replaceFirst("(?<=.)/+$", ""), "${" + key + "}");
        variables.computeIfAbsent(lineOf(used), line -> new HashSet<>()).add(value.toLowerCase(Locale.ROOT));
    }

    public synchronized String hide(String text) {
        if (replacements.isEmpty() || text.isEmpty()) {
            return text;
        }
        if (anySecret == null) {
            anySecret = compile(replacements.keySet());
        }
        return anySecret
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) != null
                                ? found.group()
                                : replacements.getOrDefault(found.group().toLowerCase(Locale.ROOT), STARS)));
    }

    /** The same failure, or one like it where it or a cause quotes a secret. */
    public RunException hide(RunException failure) {
        return quotesAny(failure) ? copyOf(failure, String.valueOf(failure.getMessage()), 0) : failure;
    }

    /** The same for any failure. A script's stays a {@link ScriptException}. */
    public RuntimeException hideAny(RuntimeException failure) {
        if (failure instanceof ScriptException wrong) {
            List<Problem> problems = wrong.problems().stream().map(this::hide).toList();
            return problems.equals(wrong.problems()) ? wrong : new ScriptException(problems);
        }
        if (failure instanceof RunException explained) {
            return hide(explained);
        }
        return quotesAny(failure) ? copyOf(failure, "internal error: " + failure, 0) : failure;
    }

    public Query.Status hide(Query.Status status) {
        RunException failure = status.failure();
        return new Query.Status(status.state(), hide(status.reason()), failure == null ? null : hide(failure));
    }

    public Query.Dropped hide(Query.Dropped dropped) {
        return new Query.Dropped(hideInTallies(dropped.losses()), hideInLosses(dropped.latest()));
    }

    public Job.Intake hide(Job.Intake intake) {
        return new Job.Intake(
                intake.name(),
                intake.live(),
                hide(intake.trouble()),
                intake.read(),
                intake.progress(),
                hideInTallies(intake.losses()),
                hideInLosses(intake.latest()));
    }

    /** An error within a variable's value, as in an expression or a list, may quote just a part of that. */
    private synchronized Problem hide(Problem problem) {
        Place place = problem.place();
        Set<String> values = variables.getOrDefault(lineOf(place), Set.of());
        String message = QUOTED.matcher(hide(problem.message())).replaceAll(quoted -> {
            String part = quoted.group().toLowerCase(Locale.ROOT);
            return values.stream().anyMatch(value -> value.contains(part))
                    ? STARS
                    : Matcher.quoteReplacement(quoted.group());
        });
        return new Problem(new Place(hide(place.file()), place.line(), place.column(), place.lineText()), message);
    }

    /** A row's own text is data, and stays. */
    public Loss hide(Loss loss) {
        return new Loss(
                loss.reason(),
                loss.position(),
                hide(loss.detail()),
                loss.raw(),
                loss.met(),
                loss.noticed(),
                loss.span(),
                loss.timed(),
                loss.values());
    }

    private List<Job.Tally> hideInTallies(List<Job.Tally> tallies) {
        return tallies.stream()
                .map(tally -> new Job.Tally(tally.count(), hide(tally.first())))
                .toList();
    }

    private List<Loss> hideInLosses(List<Loss> losses) {
        return losses.stream().map(this::hide).toList();
    }

    private boolean quotesAny(Throwable failure) {
        var trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        String messages = trace.toString().replaceAll("(?m)^\\t+at .*$", "");
        return !hide(messages).equals(messages);
    }

    private RunException copyOf(Throwable failure, String message, int depth) {
        Throwable cause = failure.getCause();
        RunException copy = cause == null || depth == MOST_CAUSES
                ? new RunException(hide(message))
                : new RunException(hide(message), copyOf(cause, cause.toString(), depth + 1));
        copy.setStackTrace(failure.getStackTrace());
        return copy;
    }

    private void add(String secret, String replacement) {
        String text = secret.strip().toLowerCase(Locale.ROOT);
        for (String spelling : List.of(text, text.replace("'", "''"))) {
            if (!spelling.isEmpty() && replacements.putIfAbsent(spelling, replacement) == null) {
                anySecret = null;
            }
        }
    }

    /** Longest first, or hiding one that lies within another would leave the rest of that. Its group is what stands for a variable already. */
    private static Pattern compile(Set<String> secrets) {
        return Pattern.compile(
                secrets.stream()
                        .sorted(Comparator.comparingInt(String::length).reversed())
                        .map(SessionSecretRedactor::patternOf)
                        .collect(Collectors.joining("|", "(\\$\\{[\\w.]+})|", "")),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    private static String patternOf(String secret) {
        String text = Pattern.quote(secret);
        if (secret.length() < SHORTEST_UNQUOTED) {
            return "(?<=['\"])" + text + "(?=['\"])";
        }
        return secret.length() < SHORTEST_WITHIN_WORD ? "(?<!\\p{Alnum})" + text + "(?!\\p{Alnum})" : text;
    }

    private static Place lineOf(Place place) {
        return new Place(place.file(), place.line(), 0, "");
    }
}
