// Goes through most parts of the engine. It evaluates to one line for each.
var lines = [], state = 12345;

function random(bound) {
    state = (state * 75 + 74) % 65537;
    return state % bound;
}

function part(name, job) {
    var text = String(job()), sum = 0;
    for (var i = 0; i < text.length; i++)
        sum = (sum * 31 + text.charCodeAt(i)) | 0;
    lines.push(name + " " + text.length + " " + sum);
}

function times(count, make) {
    var items = [];
    while (items.length < count)
        items.push(make(items.length));
    return items;
}

function word() {
    var letters = "abcdefghij XYZ_09\u00e9\u00df\u0416\u4e2d\"\\\n";
    return times(1 + random(12), function () { return letters[random(letters.length)]; }).join("");
}

function tree(depth) {
    if (depth === 0)
        return [null, true, random(1e4) / 8, word(), -random(99)][random(5)];
    if (random(2))
        return times(random(5), function () { return tree(depth - 1); });
    var object = {};
    times(random(6), function () { object[word()] = tree(depth - 1); });
    return object;
}

part("numbers", function () {
    return times(60, function (i) {
        var x = (random(2e4) - 1e4) * Math.pow(7, i - 30);
        return [x, x.toString(2 + i % 35), x.toExponential(i % 20), x.toPrecision(1 + i % 21),
                (x % 1e6).toFixed(i % 9), parseFloat(String(x)), parseInt("zz10" + i, 36),
                x << i, x >>> i, Math.imul(x, i), Math.clz32(x), Math.round(x)];
    });
});

part("arrays", function () {
    var items = times(400, function () { return random(1000); });
    var sparse = [];
    sparse[5000] = 1;
    sparse.length = 10;
    items.splice(10, 50, 1, 2, 3);
    items.unshift(items.pop(), items.shift());
    return [items.slice().sort(), items.sort(function (a, b) { return b - a; }).reverse(),
            items.filter(function (x) { return x & 1; }).map(Math.sqrt).concat(sparse),
            items.reduceRight(function (a, b) { return a ^ b; }), items.lastIndexOf(3)];
});

part("strings", function () {
    var text = times(150, word).join(" ");
    return [text.toUpperCase(), text.toLowerCase().split(" ").sort(), text.lastIndexOf("a"),
            decodeURIComponent(encodeURIComponent(text)), unescape(escape(text)), text.trim(),
            text.substr(-40, 9).repeat(7), text.localeCompare("m"), text.codePointAt(77),
            new TextDecoder().decode(new TextEncoder().encode(text))];
});

part("patterns", function () {
    var text = times(80, word).join(",");
    return [/(\w+)\s(\w*)/g, /[^a-f,]{2,4}?/gi, /^(?:a|b|\u0416)+|(?=X)./gm, /(.)\1|\d\b/g]
        .map(function (pattern) {
            return [text.match(pattern), text.replace(pattern, "<$1$&>"), text.split(pattern)];
        });
});

part("codecs", function () {
    return times(12, function (i) {
        var value = tree(4), text = JSON.stringify(value, null, i % 4);
        var bytes = new TextEncoder().encode(text);
        return [JSON.stringify(JSON.parse(text, function (key, item) { return item; })),
                Duktape.enc("jx", CBOR.decode(CBOR.encode(value))),
                Duktape.enc("hex", Duktape.dec("base64", Duktape.enc("base64", bytes))),
                Duktape.dec("hex", Duktape.enc("hex", bytes)).length];
    });
});

part("buffers", function () {
    var buffer = new ArrayBuffer(256), view = new DataView(buffer);
    times(60, function (i) { view.setInt32(4 * i, random(6e4) * 4001, i & 1); });
    return [Int8Array, Uint8ClampedArray, Int16Array, Uint32Array].map(function (Kind) {
        var copy = new Float64Array(new Kind(buffer).subarray(3, 40));
        return Array.prototype.join.call(copy);
    }).concat(new Buffer(word()).readUIntBE(0, 1));
});

part("dates", function () {
    return times(40, function (i) {
        var date = new Date(Date.UTC(1600 + 19 * i, random(12), random(40), random(24)));
        return [date.toISOString(), date.getUTCDay(), Date.parse(date.toISOString())];
    });
});

part("objects", function () {
    var table = Object.create({ get inherited() { return 7; } }), seen = [];
    times(300, function (i) { table[word()] = i; });
    Object.keys(table).forEach(function (key, i) { if (i % 3) delete table[key]; });
    var proxy = new Proxy(Object.freeze(table), { has: function () { return true; } });
    for (var key in table)
        seen.push(key, proxy[key]);
    times(200, function () { var a = {}, b = { a: a }; a.b = b; Duktape.fin(a, function () {}); });
    Duktape.gc();
    return [seen, Symbol("s").toString(), Reflect.ownKeys(table).length];
});

part("control", function () {
    function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    var thread = new Duktape.Thread(function (x) { for (;;) x += Duktape.Thread.yield(x); });
    var sources = ["1 +", "null.x", "(function f() { f(); })()", "with ({ q: 4 }) q * 2",
                   "a: for (var i = 0; ; i++) switch (i) { case 3: break a; default: continue; } i",
                   "(function () { try { throw arguments.length; } finally { return 2; } })(1)"];
    return [fibonacci(15), times(20, function (i) { return Duktape.Thread.resume(thread, i); }),
            fibonacci.bind(null, 6).apply(null, []), sources.map(function (source) {
                try { return eval(source); } catch (error) { return error.name; }
            })];
});

lines.join("\n");
