package weir.functions;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.api.plugin.Surroundings;
import weir.functions.bytes.BytesFunctions;
import weir.functions.bytes.BytesTextFunctions;
import weir.functions.json.JsonFunctions;
import weir.functions.kernel.StockScalarFunction;
import weir.functions.nested.ArrayFunctions;
import weir.functions.nested.ArraySearchFunctions;
import weir.functions.nested.ArrayValueFunctions;
import weir.functions.nested.NestedAccessFunctions;
import weir.functions.nested.NestedConstructors;
import weir.functions.nested.OrderedValuesFunction;

/** A function of JSON, bytes or nested values. Only its name and help are known until a script calls one, so that a start pays nothing for the rest. */
record DeferredFunction(Description describe) implements ScalarFunction {
    /** On each line a name, a space and its help. */
    private static final String NAMES = """
            -> A member or an element of a JSON text, as JSON.
            ->> A member or an element of a JSON text, as text.
            json_value The string, number or truth value at a path of a JSON text.
            json_query The value at a path of a JSON text, as JSON.
            json_exists Whether a JSON text has a value at a path.
            json_array_length The number of elements of a JSON array, or of the one at a path.
            json_valid Whether a text is JSON.
            from_base64 The bytes that a text in base64 stands for.
            from_hex The bytes that a text of hexadecimal digits stands for.
            to_base64 Bytes as a text in base64.
            to_hex Bytes, or a number, as hexadecimal digits.
            decode The bytes that a text in 'base64' or 'hex' stands for.
            encode Bytes as a text in 'base64' or 'hex'.
            length The number of bytes.
            octet_length The number of bytes.
            substring The bytes from a position on, or so many of them.
            substr The bytes from a position on, or so many of them.
            || Bytes or arrays joined.
            get_byte The byte at an offset from 0, as a number from 0 to 255.
            get_bit A bit, counted from the lowest of the first byte as 0.
            get_int_be The signed integer in 1 to 8 bytes from an offset, the highest byte first.
            get_uint_be The unsigned integer in 1 to 8 bytes from an offset, the highest byte first.
            get_float_be The IEEE 754 number in 2, 4 or 8 bytes from an offset, the highest byte first.
            get_int_le The signed integer in 1 to 8 bytes from an offset, the lowest byte first.
            get_uint_le The unsigned integer in 1 to 8 bytes from an offset, the lowest byte first.
            get_float_le The IEEE 754 number in 2, 4 or 8 bytes from an offset, the lowest byte first.
            subscript An array's element, from 1, or a map's value for a key.
            element_at An array's element, from 1 or from -1 at the end, or a map's value for a key.
            field A field of a row.
            cardinality The number of an array's elements, or of a map's keys.
            array_length The number of an array's elements.
            map_keys A map's keys, as an array.
            map_values A map's values, as an array.
            map_entries A map as an array of rows, each with a key and a value.
            array An array of the values.
            row A row of the values, whose fields are called f1, f2 and so on.
            map A map of keys and values in turn, or of an array of each.
            map_from_arrays A map of an array of keys and an array of values.
            array_contains Whether an array has a value.
            map_contains_key Whether a map has a key.
            array_position Where a value first stands in an array, from 1.
            any_element What a comparison with ANY of an array calls.
            all_elements What a comparison with ALL of an array calls.
            array_cat Two arrays joined.
            array_concat Two arrays joined.
            array_append An array with one more element at its end.
            array_prepend An array with one more element at its start.
            array_remove An array without the elements that equal a value.
            array_slice The elements from one position to another, from 1 or from -1 at the end.
            array_sort An array in order, with NULLs last.
            array_reverse An array from its end to its start.
            array_distinct An array with only the first of equal elements.
            ordered_values What ORDER BY within ARRAY_AGG or STRING_AGG calls.
            flatten The elements of an array's arrays, as one array.
            array_min The MIN of an array's elements.
            array_max The MAX of an array's elements.
            array_sum The SUM of an array's elements.
            array_avg The AVG of an array's elements.
            array_to_string An array's elements as one text, with a separator.
            array_join An array's elements as one text, with a separator.
            string_to_array The fields of a text between delimiters.
            split The fields of a text between delimiters.
            generate_series The numbers from one to another, in steps, as an array.
            """;

    static List<DeferredFunction> all() {
        var all = new ArrayList<DeferredFunction>();
        for (String line : NAMES.split("\n", 0)) {
            int space = line.indexOf(' ');
            all.add(new DeferredFunction(Description.of(line.substring(0, space), line.substring(space + 1))));
        }
        return all;
    }

    /** Where another function has its name, as LENGTH does, it takes the calls with an argument of such a type. */
    static boolean isFor(Type type) {
        return type == Type.BYTES || type.isNested();
    }

    @Override
    public List<Signature> signatures() {
        return definition().signatures();
    }

    @Override
    public List<Signature> signaturesFor(List<Expression> arguments) {
        return definition().signaturesFor(arguments);
    }

    @Override
    public Optional<String> objection(List<Expression> arguments) {
        return definition().objection(arguments);
    }

    @Override
    public Evaluator compile(Expression.Call call, List<Evaluator> arguments, Surroundings surroundings) {
        return definition().compile(call, arguments, surroundings);
    }

    private ScalarFunction definition() {
        return requireNonNull(Definitions.BY_NAME.get(describe.name()));
    }

    /** Loaded at the first call. */
    static final class Definitions {
        static final Map<String, StockScalarFunction> BY_NAME = Stream.of(
                        JsonFunctions.definitions(),
                        BytesTextFunctions.definitions(),
                        BytesFunctions.definitions(),
                        NestedAccessFunctions.definitions(),
                        NestedConstructors.definitions(),
                        ArraySearchFunctions.definitions(),
                        ArrayFunctions.definitions(),
                        OrderedValuesFunction.definitions(),
                        ArrayValueFunctions.definitions())
                .flatMap(List::stream)
                .collect(Collectors.toUnmodifiableMap(
                        function -> function.describe().name(),
                        function -> function,
                        (ofBytes, ofArrays) -> ofBytes.orWhereAny(Type::isNested, ofArrays)));

        private Definitions() {}
    }
}
