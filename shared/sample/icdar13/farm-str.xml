<?xml version="1.0" encoding="UTF-8"?>
<document>
  <table id="1">
    <region id="1" page="1" row-increment="0" col-increment="0">
      <cell id="1" start-row="0" start-col="0" end-row="0" end-col="0"><content>Crop</content></cell>
      <cell id="2" start-row="0" start-col="1" end-row="0" end-col="1"><content>Spring</content></cell>
      <cell id="3" start-row="0" start-col="2" end-row="0" end-col="2"><content>Autumn</content></cell>
      <cell id="4" start-row="1" start-col="0" end-row="1" end-col="0"><content>Barley</content></cell>
      <cell id="5" start-row="1" start-col="1" end-row="1" end-col="1"><content>120</content></cell>
      <cell id="6" start-row="1" start-col="2" end-row="1" end-col="2"><content>85</content></cell>
      <cell id="7" start-row="2" start-col="0" end-row="2" end-col="0"><content>Oats</content></cell>
      <cell id="8" start-row="2" start-col="1" end-row="2" end-col="1"><content>64</content></cell>
      <cell id="9" start-row="2" start-col="2" end-row="2" end-col="2"><content>71</content></cell>
    </region>
  </table>
  <table id="2">
    <region id="1" page="1" row-increment="0" col-increment="0">
      <cell id="1" start-row="0" start-col="0" end-row="0" end-col="0"><content>Month</content></cell>
      <cell id="2" start-row="0" start-col="1" end-row="0" end-col="1"><content>Rain</content></cell>
      <cell id="3" start-row="1" start-col="0" end-row="1" end-col="0"><content>May</content></cell>
      <cell id="4" start-row="1" start-col="1" end-row="1" end-col="1"><content>48</content></cell>
      <cell id="5" start-row="2" start-col="0" end-row="2" end-col="0"><content>June</content></cell>
      <cell id="6" start-row="2" start-col="1" end-row="2" end-col="1"><content>61</content></cell>
    </region>
  </table>
</document>
