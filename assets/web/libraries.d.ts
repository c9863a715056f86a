// The only globals are the two libraries, which the host puts on the page. They come without types.
declare var vis: any;
declare var Plotly: any;
